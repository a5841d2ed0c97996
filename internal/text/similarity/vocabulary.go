package similarity

// functionWords are matched by spelling, without apostrophes; "+" joins the words of a phrase.
var functionWords = []struct {
	role  role
	words string
}{
	{filler, `a an the this that these those it its i im ive id ill me my we weve our us you youre youve your they them
		their there theres thats here is are was were be been being am do does did doing done have has had will would
		should shall must can could may might need needs needed want wants wanted like of and or as any anything some
		something all every each everything everywhere anywhere very really just only also too still again ever anymore
		please pls plz kindly thanks ok okay hey oh ugh hmm yes yeah nope actually already now then always instead
		remember told tell+you said asked+you asked+for supposed sure ensure make+sure makes+sure lets let get gets got
		going+forward from+now+on in+future in+the+future next+time last+time every+time each+time how+many+times
		second+time third+time for+the+last for+me to+me for+us this+one ones thing things stuff way more much many so+much
		first directly straight properly simply up out about what which who how why try bit own such once+again
		this+repo this+project this+repository this+codebase the+repo the+project our+repo our+project the+user users+want
		thats+wrong thats+not+right thats+incorrect no+no no+we no+i no+its no+the no+always no+please no+just
		you+didnt you+did+not you+havent why+didnt+you have+to has+to need+to needs+to want+you+to told+you+to
		的 地 得 了 吗 呢 吧 啊 呀 哦 嘛 啦 请 麻烦 你 您 我 我们 咱们 它 他 她 这 那 这个 那个 这里 这边 这样 那样 这种 是 都 也 就 还 又 再
		要 需要 应该 应当 必须 一定 务必 总是 始终 一律 统一 永远 每次 每个 所有 全部 任何 一下 一点 一些 一个 一遍 点 些 个 把 给 和 跟 与 及 或
		记得 记住 注意 今后 下次 从现在起 从现在开始 说过 说了 告诉过 多少次 多少遍 不对 错了 其实 直接 先 尽量 可以 能 会 有 来 去 很 更 只 才 这么
		那么 老是 老 千万 里 里面 中 上 下 这个项目 本项目 这个仓库 进行 随便 东西 帮我 你没 你没有 不是说 好 让 被 一直`},
	{negation, `no never dont doesnt didnt cant cannot wont shouldnt mustnt isnt arent wasnt werent avoid avoiding nor neither
		do+not does+not did+not should+not must+not is+not are+not was+not will+not can+not to+not no+more no+longer
		no+need too+many too+much is+too are+too way+too less fewer refrain
		不 不要 别 不用 不能 不许 不准 不得 不可 不可以 不该 不应 不应该 不必 不需要 无需 禁止 严禁 避免 勿 切勿 没 没有 无法 太 少用
		nicht nie niemals kein keine pas jamais nunca não mai не нет никогда нельзя`},
	{contrast, `not instead+of rather+than in+place+of 而不是 而非 不是 代替 替代`},
	{omission, `stop quit skip skips skipping omit leave+out 跳过 省略 停止`},
	{lapse, `forget forgot forgetting forgotten 忘 忘记`},
	{ban, `forbidden banned prohibited disallowed not+allowed is+not+allowed are+not+allowed isnt+allowed arent+allowed
		off+limits ない ません`},
	{exception, `without unless until`},
	{choice, `use uses used using with via no+use switch+to stick+to stick+with 用 使用 采用 改用 换成 改成`},
	{preference, `prefer prefers preferred favour favor 优先 喜欢 偏好`},
	{over, `over`},
	{place, `in on at for inside within by from under 在 从 对`},
	{target, `to into onto 到 往 向`},
	{before, `before prior+to ahead+of`},
	{after, `after`},
	{condition, `when whenever if while during 如果 当`},
	{beforeSuffix, `前 之前 以前`},
	{afterSuffix, `后 之后 以后 完`},
	{conditionSuffix, `时 时候 的话`},
	{reason, `because since otherwise or+else so+that 因为 否则 不然 以免 免得`},
	{clauseEnd, `but however so 但 但是 而是 所以 然后`},
}

const lightVerbs = `add adding added put include insert append contain 加 添加 加上 加入 带 放 包含
	run ran execute invoke 跑 运行 执行; write wrote written 写 编写; make made create 做 创建
	keep kept stay leave 保持; give gave provide say 提供 说; go goes; set 设置 设为; work; call 调用; live; follow; belong`

const lightNouns = `file 文件; code 代码; message msg 信息 消息; name 名字 命名 名; command 命令; change 改动 变更
	directory folder dir 目录 文件夹; branch 分支; project repo repository codebase 项目 仓库; new 新; suite; statement 语句`

const numbers = `1 one; 2 two; 3 three; 4 four; 5 five; 6 six; 7 seven; 8 eight; 9 nine; 10 ten`

const synonyms = `
	reply answer respond response speak talk 回答 回复 答复 回应 交流 沟通 说话 对话
	concise brief short shorter terse succinct brevity !verbose !wordy !lengthy !long-winded !long !ramble 简洁 简短 简练 精简 简明 短 !啰嗦 !罗嗦 !冗长 !废话 !长篇大论
	enable turn+on !disable !turn+off 启用 开启 !禁用 !关闭
	chinese mandarin 中文 汉语; english 英文 英语; japanese 日文 日语
	emoji emojis emoticon 表情 表情符号
	ask confirm confirmation approval check+with 问 询问 确认 同意
	delete remove deletion removal erase 删 删除 删掉 移除
	edit modify 改 修改 编辑; check verify 检查 验证 核对; read 读 读取 阅读
	apologize apologise apology sorry 道歉 抱歉; explain explanation 解释
	summary summarize summarise recap 总结 摘要; guess 猜 猜测 瞎猜; assume assumption 假设
	test 测试; unit 单元; commit 提交; push pushes 推 推送; merge 合并; rebase 变基; force 强制 强行
	deploy deployment 部署; release 发布 上线; build built 构建; compile 编译; install 安装 装
	lint linter; format formatter 格式 格式化; indent indentation 缩进; tab 制表符; space 空格
	comment 注释; doc docs documentation 文档; log 日志; error 错误 报错; exception 异常
	config configuration 配置; database db 数据库; data 数据; migration migrate 迁移; backup back+up 备份
	dependency dep deps 依赖; package 包; module 模块; library lib 库; version 版本; update upgrade bump 更新 升级
	environment env 环境; variable var vars 变量; function func 函数; type 类型; hint annotation 注解
	production prod 生产 线上; staging 预发; development dev 开发; local 本地; remote 远程
	pr prs pull+request pull+requests merge+request; venv virtualenv virtual+environment 虚拟环境; activate 激活
	secret credential 密钥 凭证; password 密码; hardcode hard-code hard-coded hard-coding hard+code 硬编码 写死
	path 路径; absolute 绝对; relative 相对; port 端口; server 服务器; service 服务; restart 重启
	cache 缓存; script 脚本; table 表格; list 列表; bullet bullet+point bullet+points; email mail e-mail 邮件; meeting 会议 开会
	timezone time+zone 时区; time 时间; date 日期; user 用户; missing 缺少 缺失; fail failure 失败; timeout 超时
	refactor 重构; review 审查 评审; fix repair 修复; main 主分支 主干; frontend front-end 前端; backend back-end 后端
	lowercase lower-case lower+case 小写; uppercase upper-case upper+case 大写; single 单引号; double 双引号; quote 引号
	javascript js; typescript ts; postgres postgresql; kubernetes k8s; rg ripgrep
	别名; 别人; 区别; 级别; 分别; 识别; 类别; 特别; 不同; 不断; 应用; 引用; 作用; 费用; 通用; 用例; 用法; 复用; 信用; 当前; 目前; 提前; 前缀; 后缀
	后台; 最后; 同时; 临时; 小时; 定时; 实时; 完整; 完成; 问题; 访问; 对象; 对比; 上传; 下载; 上下文; 重要; 要求; 请求; 申请; 地址; 节点
	功能; 性能; 会话; 存在; 在线; 只读; 加密; 加载; 中间件; 中心; 标点; 重点; 方向; 短信; 太阳; 上午; 下午; 上游; 下游; 上限; 下限`

var families = []family{
	{"npm pnpm yarn bun", "instal depend packag manag"},
	{"pip uv poetry conda pipenv", "instal depend packag manag python"},
	{"jest vitest mocha", "test"},
	{"pytest unittest", "test python"},
	{"maven gradle", "build"},
	{"docker podman", ""},
	{"rg grep", "search"},
	{"bash zsh powershell", "shell"},
	{"postgres mysql sqlite mongodb", "databas"},
	{"javascript typescript", ""},
	{"json yaml toml xml", "format"},
	{"http https", ""},
	{"tab space", "indent"},
	{"single double", "string quot"},
	{"lowercase uppercase", ""},
	{"snake_case camelcase pascalcase kebab-case", ""},
	{"absolute relative", ""},
	{"rebase merge", ""},
	{"metric imperial", "unit"},
	{"celsius fahrenheit", "temperatur"},
	{"american british", ""},
	{"formal casual", "tone"},
	{"chinese english japanese spanish french german", "languag"},
}
