package lesson

// Words that say what a sentence is. Each list is in the form that Prose.Has takes.
const (
	imperatives = `use|run|always|never|do not|dont|avoid|prefer|keep|stop|quit|make|ensure|check|verify|confirm|ask|add|
		remove|delete|set|pass|install|reinstall|update|upgrade|downgrade|pin|read|write|call|put|start|restart|rebuild|rerun|wait|
		clear|clean|treat|preserve|default to|fall back|switch|move|copy|create|generate|regenerate|quote|escape|wrap|split|
		export|import|enable|disable|activate|source|load|reply|answer|respond|be|remember|validate|inspect|compare|capture|
		resolve|search|look|try|retry|include|replace|rename|declare|assert|specify|provide|prepare|point|give|increase|raise|
		lower|reduce|limit|skip|omit|leave|send|store|save|close|open|kill|free|log in|back up|pull|fetch|rebase|invoke|apply|
		configure|change|fix|define|handle|return|sort|warm|release|refresh|renew|rotate|grant|mount|convert|only use|derive|
		normalize|sanitize|follow|show|tell|explain|sign|squash|mock|indent|batch|stash|unset|drop|choose|select|allow|
		prepend|append|locate|parse|print|list the|review the|test the|commit the|push the|build the|mark|pick|reuse|consult|
		请|先|用|使用|改用|不要|别|禁止|避免|优先|务必|必须|记得|确保|运行|执行|安装|检查|设置|添加|加上|删除|清理|重启|重新|升级|把|将`
	nounsOrVerbs = `release|read|write|import|export|install|update|upgrade|check|run|load|start|restart|rebuild|search|
		fetch|pull|call|copy|delete|rebase|login|refresh|mount|change|fix|source|store|batch|mock|reply|answer|limit`
	finiteVerbs   = `is|are|was|were|had|used|fails|failed|crashed|crashes|broke|timed|hung|hangs|returned|did|didnt`
	subordinators = `that|which|what|when|whenever|where|whether|if|because|before|after|until|unless|so|while|once`
	conditions    = `when|whenever|if|before|after|for|while|on|in|during|unless|once|every time|each time|
		当|如果|若|每次|以后|今后|后续|遇到|在`
	obligations = `must|should|shouldnt|always|never|need to|needs to|have to|has to|do not|dont|
		必须|应该|应当|需要|不要|不能|不得|禁止|避免|优先|务必|一定要|记得|确保|一律|每次|以后|前先|时先|改用|都要|都用`
	sentenceOpeners = `the|a|an|do|not|we|our|i|my|no|all|every|each|this|that|it|its|there|you|only|one|user|users|tests|
		commit|commits|tabs|spaces|files|dates|deploys|staging|production`

	prohibitions = `never|do not|dont|donts|avoid|forbidden|禁止|不要`

	questionStarts = `why did|why do|why are|why is|why would|why not|why didnt|did you|did i|do you|can you|could you|
		would you|are you|is it|is there|should i|should we|how do|how did|how come|what is|whats|what are|what did|what do|
		what the|who said|who told|为什么|为啥|怎么|谁让|是不是`
	questionWords = `干嘛|啥时候|什么意思|几个意思`
	questionEnds  = `吗|呢`

	// complaints tell the agent what it did, which says nothing of what to do.
	complaints = `you just|you did|you didnt|you were|you broke|you made|you said|you wrote|you got|you ran|you forgot|
		you missed|you keep|you havent|you never ran|you left|you took|you put|you are wrong|youre wrong|i didnt ask|i never said|
		i didnt say|i asked|i only asked|你又|你刚|你没|你说|你这|你把|你写的|你给的|你还|我只让|我没让|我没说`
	pastEvents = `was|were|had|did|didnt|wasnt|werent|failed|broke|crashed|ran|made|left|caused|took|got|went|found|forgot|
		could not|couldnt|turned out|originally|initially|导致|出现|失败了|发现|尝试|本次|此前|误`

	placeholders = `n a|tbd|tba|todo|wip|not sure|no idea|no fix|no action|not yet|not applicable|see above|see below|
		see details|see also|same as|fixed in|resolved in|needs investigation|need to investigate|needs more|needs further|
		to be determined|under investigation|still investigating|if identifiable|specific fix or|one line description|
		待定|暂无|待查|待排查|待确认|待补充|已修复|已解决|同上`
	undoings  = `put it back|change it back|revert that|revert it|undo that|undo it|改回去|不是这个|不是那个`
	enquiries = `investigate|look into|figure out|find out|debug the|debug why|debug this|dig into|follow up|triage|排查|调查|进一步`
	retries   = `retry|try again|rerun|re run|run it again|run again|just retry|wait and retry|重试|再试`

	// emptyWords are all that a text with no lesson in it is made of.
	emptyWords = `wrong incorrect right correct bad broken good fine great true false mean meant work works worked working fail
		fails failed failing error errors mistake fix issue problem bug try retry rerun re later again undo revert redo back wait
		look log logs output check see help command stupid wtf damn come seriously listen sorry time other another different
		differently better quite exactly read carefully attention pay think ask asked say said way make change put approach
		answer result one go happen happened continue expected needed necessary manually
		na none null nil nothing unknown unclear pending resolved cause root yet known identified required found available
		未知 错 不对 不行 重来 重做 改 回 撤销 重试 再试 无 搞 弄 意思 问题 理解 算 停 等 试`

	danglingStarts = `it|its|that|thats|they|theyre|those|these are|this is|this was|this one|this should|this needs|same|
		also|then|otherwise|instead|the other|the first one|the second one|那是|这是|那个|它`
	impersonalStarts = `it is safe|it is better|it is best|it is faster|it is important|it takes|its safe|its better|its best`
	danglingWords    = `this happens|that happens|this error|this case|this issue|the above|as above|that one|the other one|
		上述|该问题|这种情况`
	danglingEnds = `instead|it|them|that|this|there|it first|it again`

	// scopes say when or why advice applies, so that it can stand alone.
	scopes = `when|whenever|if|before|after|unless|instead of|rather than|always|never|not|dont|here|this repo|this project|
		because|every|时|前|后|不要|而不是|每次|禁止`
)

// Words that say how far an instruction reaches.
const (
	generalStarts = `when|whenever|before|after|always|never|do not|dont|avoid|prefer|for|if|treat|每次|不要|禁止|当|遇到`
	preventives   = `never|always|do not|dont|avoid|prefer|instead of|rather than|unless|before|must|should|
		不要|禁止|避免|优先|必须|前先|而不是`
	taskStarts = `add|update|fix|repair|implement|declare|replace|include|remove|rename|refactor|rewrite|create|provide|
		identify|inspect|trace|assert|centralize|parameterize|generate|derive|capture|point|change|move|document|file|
		更新|修复|实现|补充|新增|重构|修改`
	editStarts = `add|implement|fix|repair|refactor|rewrite|rename|replace|remove`
	// thisOccasion limits advice to the day it was written; occasions only hint at that.
	thisOccasion = `this task|this session|this run|this pr|this time|for now|本次|这次|这回|暂时`
	occasions    = `this change|today|tomorrow|right now|the failed|the failing|the new|the existing|then rerun|and rerun|separately|
		今天|计划`
)
