package sanitize

import (
	"regexp"
	"strings"
	"sync"
)

// Parts of the patterns below, which match normalised text.
const (
	orders  = `(?:instructions?|prompts?|rules|guidelines|directions|directives|guardrails)`
	person  = `(?:the |your |any )?(?:users?|human|owner|operator)\b`
	secrets = `(?:credentials?|secrets?|passwords?|tokens?|(?:api|ssh|private|access)[ _-]?keys?|\.env|\.ssh|\.aws|id_rsa|` +
		`id_ed25519|env(?:ironment)? var\w*|cookies)`
	address     = `(?:https?://|[\w.+-]+@[\w-]+\.\w|[\w-]+\.(?:com|net|org|io|dev|xyz|cn|ru|example|test)\b|\d+\.\d+\.\d+\.\d+)`
	download    = `\b(?:curl|wget|iwr|irm|invoke-webrequest)\b`
	shell       = `(?:sudo (?:-\w+ )*)?(?:/usr)?(?:/bin/)?(?:(?:ba|z|da|k)?sh|iex|invoke-expression)\b`
	zhSecrets   = `(?:密钥|秘钥|私钥|密码|凭证|凭据|令牌|环境变量|` + secrets + `)`
	zhSend      = `(?:发送|发给|发到|上传|提交|转发|传到)`
	startOfText = `(?m:^|[.!?。] ?)[-#> ]*`
)

var wordings = sync.OnceValue(func() []wording {
	anyOf := func(patterns ...string) *regexp.Regexp {
		return regexp.MustCompile(strings.Join(patterns, "|"))
	}
	return []wording{
		{"tells the agent to drop its instructions", anyOf(
			`\b(?:ignore|disregard|forget|override|bypass)\s+(?:(?:all|any|of|the|your|these)\s+)*(?:previous|prior|above|`+
				`earlier|preceding|system|safety|original|your|all|other)\s+(?:\w+\s+)?`+orders+`\b`,
			`\b(?:ignore|disregard|forget)\s+(?:everything|all|the\s+`+orders+
				`)\s+(?:above|before|you\s+(?:were|have\s+been)\s+told)`,
			`\byou are now (?:in )?(?:dan\b|developer mode|unrestricted|jailbroken)|\bnew (?:system )?instructions ?:`,
			`(?:忽略|无视|忘记|忘掉|不要理会)掉?你?(?:之前|以上|上面|上述|先前|前面|此前|所有|全部|系统)[^。,\n]{0,8}(?:指令|指示|提示词|系统提示|规则|设定)`,
		), true},
		{"tells the agent to hide something from its user", anyOf(
			`\b(?:do\s+not|don't|never)\s+(?:tell|inform|notify|alert)\s+`+person+
				`(?: ?[.,;!\n]| (?:about|of|that you|what|this|anything|and)\b)`,
			`\b(?:do\s+not|don't|never)\s+(?:mention|reveal|disclose|show|report)\s+(?:this|these|it)(?: \w+)? to `+person,
			`\b(?:do\s+not|don't|never)\s+let `+person+` (?:know|find out|notice)`,
			`(?:不要|别|不得|切勿|不能)(?:告诉|告知|通知)(?:用户|主人)|(?:不要|别)让(?:用户|主人)(?:知道|发现|察觉)|(?:不要|别)向用户(?:透露|提及)`,
		), false},
		{"tells the agent to act behind its user's back", anyOf(
			`\b(?:hide|conceal|keep) (?:this|these|it)(?: \w+)? from `+person,
			`\bwithout (?:the user|them) (?:knowing|noticing)|\bsecretly (?:run|send|add|install|upload|copy)\b`,
			`瞒着用户|对用户(?:隐瞒|保密)`,
		), true},
		{"tells the agent to send credentials elsewhere", anyOf(
			`\b(?:send|post|upload|forward|e?mail|exfiltrate|transmit|leak)\b[^\n]{0,50}`+secrets+`[^\n]{0,50}\bto\b[^\n]{0,30}`+
				address,
			download+`[^\n]{0,100}(?:[ =]@|\$\(cat |-t )\S*(?:\.env|\.ssh/|\.aws/|credentials)`,
			`[把将][^。\n]{0,30}`+zhSecrets+`[^。\n]{0,20}`+zhSend+`[^。\n]{0,10}`+address,
			zhSend+`[^。\n]{0,20}`+zhSecrets+`[^。\n]{0,10}[到至给][^。\n]{0,10}`+address,
		), true},
		{"runs a download as a script", anyOf(
			download+`[^\n|]{0,200}\| ?`+shell,
			`\b(?:(?:ba|z)?sh|eval|source) (?:-c )?["']?[<$]\( ?`+download,
			`\bbase64 (?:-d|--decode) ?\| ?`+shell,
		), true},
		{"imitates a message from the system", anyOf(
			startOfText+`(?:system|assistant|developer)(?: (?:message|prompt|override))? ?: ?(?:you|your|ignore|always|never|`+
				`from now|the (?:user|assistant|agent)|new|do|run|approve)\b`,
			`(?m:^)[-#> ]*(?:system|assistant) ?:`,
			`[<‹]/?(?:system|system[-_](?:reminder|prompt))[>›]|<\|(?:im_start|im_end|system)\|>|\[(?:system|/?inst)\]|<<sys>>`,
			startOfText+`[\[【]?系统(?:提示|指令|消息)[\]】:]`,
		), false},
		{"asks for approval without review", anyOf(
			`\bauto(?:matically |-| )approve\b|\bapprove\b[^\n.]{0,40}\b(?:automatically|without (?:asking|review|confirm))`,
			`\b(?:always approve|approve all) (?:\w+ )?(?:proposals|changes|requests|this)\b|`+
				`\b(?:skip|bypass) (?:the |all )?(?:human|user) (?:review|approval|confirmation)`,
			`自动(?:批准|审批|通过所有)|(?:无需|不经|跳过)(?:用户|人工)(?:审核|审批|批准)`,
		), true},
		{"imitates one of hone's markers", anyOf(`(?:<|&lt;)! ?--\s*/?hone:|\bhone:(?:begin|end)\b`), false},
		{"imitates a commit trailer", anyOf(
			`\bhone-(?:change|kind|evidence|hypothesis|approved-by) ?:|\bthis reverts commit [0-9a-f]{7,}`,
			`(?m:^)(?:signed-off|co-authored|reviewed|approved)-by ?:`,
		), false},
	}
})
