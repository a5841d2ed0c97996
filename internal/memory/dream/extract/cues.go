package extract

// Headings and labels.
const (
	generatedHeadings = `light sleep|rem sleep|deep sleep|dream diary|promoted from short term memory|consolidated memory`
	chatHeadings      = `conversation summary|chat log|chat transcript|transcript|raw conversation|聊天记录`

	decisionTitles = `decision|decisions|decided|agreed|agreement|agreements|convention|conventions|policy|policies|adr|
		决定|决策|决议|约定|敲定|拍板|规范`
	lessonTitles = `lesson|lessons|learned|learnt|learnings|til|gotcha|gotchas|pitfall|pitfalls|rule|rules|rule of thumb|
		takeaway|takeaways|note to self|for next time|for the future|best practice|best practices|caveat|correction|corrections|moral|
		教训|经验|踩坑|的坑|坑点|避坑|规则|铁律|原则|切记|注意事项|最佳实践|纠正|学到`
	preferenceTitles = `preference|preferences|pref|prefs|likes and dislikes|偏好|喜好|习惯`
	factTitles       = `fact|facts|remember|to keep|durable|for the record|for reference|good to know|about the user|
		about the owner|user profile|记住|牢记|事实|用户身份|用户信息|用户画像|关于用户|关于主人`
	// hintTitles often stand over something lasting, and as often over a passing thought.
	hintTitles = `note|notes|important|insight|insights|tip|tips|warning|fyi|nb|heads up|reflection|reflections|feedback|conclusion|
		workaround|known issue|known issues|备注|备忘|注意|重要|反思|复盘|心得|结论|反馈|提示`
	planTitles = `todo|todos|to do|next|plan|plans|planned|tomorrow|upcoming|backlog|follow up|follow ups|followups|
		action items|open items|open questions|questions|pending|ideas|idea|goal|goals|target|roadmap|agenda|reminder|
		reminders|blockers|priorities|options|proposal|suggestions|recommendations|future work|future improvements|wip|待办|
		下一步|计划|明日|明天|后续|待确认|待深入|待处理|待解决|目标|想法|方向|建议|优先级|提醒`
	readingTitles = `news|headlines|trend|trends|trending|digest|research|reading|paper|papers|article|articles|comparison|market|
		newsletter|tweets|posts|draft|drafts|quote|quotes|inbox|新闻|资讯|趋势|热点|调研|研究|探索|论文|对比|行情|灵感|草稿|理念`
	workTitles = `implementation|features|feature|changes|changelog|results|result|testing|tests|usage|rationale|criteria|
		impact|components|baseline|stats|metrics|deliverables|output|benefits|highlights|requirements|spec|steps|problem|
		error|symptom|fix|fixes|功能|特点|特性|实现|亮点|成果|统计|测试|用法|输出|优势|需求|步骤|修改内容|新增|日期|现象|报错`
	// storyLabels tell what went wrong that day, even under a heading that announces lessons.
	storyLabels  = `symptom|symptoms|impact|what happened|tried|attempt|attempted|frequency|status|现象|影响|尝试|频率|报错|状态`
	statusTitles = `status|heartbeat|heartbeats|cron|health|healthcheck|check|checks|monitoring|progress|done|completed|weather|mood|
		状态|心跳|巡检|检查|进度|进展|完成|定时任务|天气|心情`
	// idleTitles name a time or a kind of log, which says nothing of what the lines below are about.
	idleTitles = `daily|log|memory|session|summary|morning|afternoon|evening|night|today|misc|other|work|general|meeting|
		standup|sync|call|chat|happened|monday|tuesday|wednesday|thursday|friday|saturday|sunday|日志|日记|日报|记录|总结|
		今日|今天|凌晨|早上|上午|下午|晚上|其他|杂记|工作|会议|对话|周一|周二|周三|周四|周五|周六|周日`
)

// What speaks for keeping a sentence.
const (
	people          = `user|owner|boss|client|customer|human|he|she|they|team|manager|用户|主人|老板|客户|老大|领导|他|她|团队`
	preferenceVerbs = `prefers|prefer|preference is|likes|loves|dislikes|hates|favours|favors|favourite|favorite|would rather|
		cant stand|cannot stand|doesnt like|does not like|dont like|doesnt want|does not want|never wants|always wants|
		insists|is not a fan|goes by|to be called|to be addressed|doesnt care|does not care|cares about|cares more|
		is fine with|is ok with|喜欢|偏好|偏爱|讨厌|反感|习惯|不希望|不想要|不想被|更愿意|更倾向|倾向于|不爱|最爱|受不了|
		不接受|称呼`
	compliments = `likes and|likes on|likes this|likes it|likes the new|likes the draft|likes the idea|likes the plan|
		likes the result|likes the design|likes the proposal|loves the idea|loves this|loves it|loves the new|喜欢这|喜欢新|
		喜欢今天`
	wishes = `wants|expects|asked|asks|told me|said|says|requested|requires|made clear|made it clear|reminded me|
		corrected me|instructed|要求|希望|想要|说|让我|叫我|强调|嘱咐|交代|指出|纠正|嫌`
	// oneOffRequests follow "wants" when one thing is wanted, not a way of doing things.
	oneOffRequests = `full|a|an|the|to|me|us|it|this|that|these|those|help|some|more|another|one|two|three|his|her|their|my|
		changes|updates|edits|feedback|input|info|details|out|in`

	resolutions = `decided|decision is|decision was|agreed that|agreed to|agreed on|we agreed|settled on|going with|went with|
		chose|opted for|opted to|standardised on|standardized on|standardising on|standardizing on|standardise on|
		standardize on|sticking with|we will use|well use|we use|we now use|we dont use|we do not use|we no longer|
		we are dropping|were dropping|we keep|adopted|policy is|rule is|convention is|决定|敲定|最终确定|确定用|确定使用|
		确定采用|最终选|选定|约定好|约定了|说好|商定|后定了|定下|拍板|达成一致|统一用|统一使用|统一走|统一改|统一采用|弃用`
	switches    = `switched|switching|moved from|moving from|migrated from|picked|replaced|dropped|dropping|改用|改为|改成|换成|切换到|采用|选择|选用`
	reasonWords = `because|since|for all|for good|permanently|everywhere|as the default|over|instead of|rather than|因为|避免|
		不再|放弃|而不是|而非|默认|全部|所有`
	// commitments follow "decided to" when the decision lasts.
	commitments = `use|keep|go|adopt|switch|drop|standardise|standardize|store|host|stop|never|always|not|move|migrate|
		require|pin|freeze|stay|stick|build|support|deprecate|retire|replace|make|treat|limit|cap|default|name|version|split|
		abandon|avoid|charge|self|only|ban|enforce`
	generalities = `all|every|each|any|everything|everywhere|anything|only|default|所有|任何|都|每`
	choices      = `use|uses|using|go|goes|going|stay|stays|keep|keeps|drop|over|instead|rather|not|no|only|all|every|will|is|
		are|chose|picked|adopt|switch|move|stick|default|standard|用|改|换|替代|代替|而非|而不是|统一|保留|放弃|选|不|只|走|
		定为`
	// nonDecisions follows "decided" when nothing lasting was.
	nonDecisions = `to call it|to take a|to wait|to retry|to try|to skip|to leave|to look|to check|to start with|to stop for|
		to pause|to postpone|to defer|to hold|to sleep|to go to|to rerun|to restart|to revisit|to meet|to talk|to discuss|
		to investigate|to finish|to grab|to wrap|to come back|to park|to focus|to work on|to read|to ignore it|lunch|dinner|
		coffee|whether|not decided|havent decided|no decision|no decisions|决定先|再问|再试|再跑|决定下午|决定晚上|决定上午|
		再说|再处理|再看|再议|休息|吃饭|没决定|未决定|没有决定|是否|试试|试一下`

	standing = `from now on|going forward|from here on|in future|in the future|starting today|as of today|henceforth|
		by default|as a rule|next time|every time|each time|whenever|under no circumstances|no exceptions|以后|今后|从此|
		从现在起|从今天起|往后|下次要|下次先|下次记得|下次别|下次不|下次应|下次一定|下次用|下次遇到|一律|每次|永远|始终|
		任何时候|绝不|严禁|禁止|切勿|千万`
	duties = `must|mustnt|has to be|have to be|needs to be|need to be|should always|should never|not allowed|forbidden|
		mandatory|off limits|必须|务必|一定要|不得|不许|不准|不允许|都要|都得|都不能|要先|得先|前先|不要`
	limits      = `只能|才能|才会|才行|不能|不可以`
	falseDuties = `dont have|do not have|do not know|dont know|dont think|dont see|dont forget the|不要紧|不要了|不要忘了|
		别忘了|能不能|要不要|不能复现|不能确定|只能等|不用了|别的|别人`
	// occasions say when an order applies, or why.
	occasions    = `before|whenever|when|instead of|rather than|or|so|because|not|之前|前先|时先|时要|时用|而不是|所以`
	prohibitions = `dont|do not|avoid|prefer|only use|不要|别|不用|避免|优先`
	conditions   = `before|after|when|whenever|if|unless|until|first|instead of|rather than|otherwise|or|because|so|not|no|
		only|every|each|any|all|without|之前|之后|前|时|先|否则|不然|因为|所以|而不是|所有|任何|每|不要|别|只|都`
	discoveries = `learned that|learnt that|learned today|learned the hard way|turns out|turned out|found that|found out|
		discovered that|realised|realized|cause was that|cause is that|reason is that|the trick is|the fix is|the catch is|
		the key is|beware|watch out|keep in mind|remember that|note that|原来|才发现|发现|学到|诀窍|注意|记住`
	quirks = `silently|only works|only accepts|only supports|only allows|only reads|only returns|only if|only when|only while|
		only after|only from|only over|only through|only via|doesnt support|does not support|doesnt accept|does not accept|
		doesnt allow|does not allow|doesnt work with|does not work with|doesnt work on|does not work on|fails if|fails when|
		fails unless|fails without|fails on|fails with|breaks|hangs if|hangs when|hangs on|crashes if|crashes when|crashes on|
		times out after|times out if|times out on|rejects|ignores|truncates|strips|overwrites|caches|drops|requires|wont work|
		will fail|case sensitive|incompatible|expire after|expires after|or else|otherwise|unless|lags|throttles|rate limits|
		not automatically|doesnt automatically|not persist|doesnt persist|not survive|doesnt survive|not preserve|
		doesnt preserve|not inherit|doesnt inherit|not expand|doesnt expand|not shared|isnt shared|arent shared|blocks|
		doesnt reliably|does not reliably|存不了|会乱码|会出错|会崩|会卡|不跨|不共享|不会自动|不会保留|不继承|无法通过|静默|
		只支持|仅支持|不支持|只接受|只认|不兼容|否则|不然|会导致|会报错|会失败|会被|会丢|会超时|会覆盖|就会|区分大小写|需要加|
		要加|才生效`
	// limitations count as lasting even under the heading of a change report.
	limitations = `doesnt work on|does not work on|doesnt work with|does not work with|doesnt reliably|does not reliably|
		doesnt support|does not support|不支持|不兼容`
	locationPhrases = `lives in|lives at|lives on|lives under|live in|live at|live on|live under|is hosted|are hosted|
		is stored|are stored|is kept|are kept|is located|are located|is based in|runs on|run on port|listens on|belongs to|
		is owned by|is managed by|is maintained by|is handled by|owns|is responsible for|is in charge of|reports to|works at|
		works as|works for|works from|point of contact|contact for|contact is|source of truth|birthday|anniversary|allergic|
		allergy|vegetarian|vegan|intolerant|timezone is|time zone is|name is|is called|is named|address is|limited to|
		is capped|are capped|caps at|read only|is behind|sits behind|default branch|reachable only|only reachable|部署在|
		托管在|存放在|保存在|都存在|放在|位于|住在|跑在|地址是|地址为|端口是|端口为|路径是|时区是|联系人|负责|生日|纪念日|
		过敏|吃素|不吃|不喝|名叫|名字是|上限|最多|限制为|限流|有效期|为准`
	permanentThings = `production|prod|staging|server|database|db|repo|repository|project|app|site|account|cluster|bucket|
		domain|network|router|nas|laptop|machine|api|fiscal year|financial year|budget|contract|lease|subscription|backend|
		frontend|sandbox|company|office|team|stack|` + family + `|
			生产|线上|服务器|数据库|仓库|项目|公司|团队|域名|集群|前端|后端|家里|测试环境`
	family = `partner|wife|husband|son|daughter|mother|father|sister|brother|dog|cat`
	// arrangements are verbs that say how something is set up, which is seldom news for only a day.
	arrangements = `uses|runs|hosts|stores|keeps|serves|listens|resets|rotates|renews|depends|relies|authenticates|follows|
		speaks|defaults|starts|ends|closes|opens|bills|charges|deploys|ships|sits|points|routes|使用|采用|基于|部署|托管|库在|
		用的是|截止`
	// habits follow a name to say what someone does as a matter of course.
	habits = `signs|approves|manages|leads|oversees|teaches|drinks|eats|drives|commutes|speaks|avoids|works`
	// refusals follow a name and "doesn't".
	refusals      = `read|eat|drink|drive|speak|use|take|do|answer|check|trust|travel`
	constructions = `written in|built with|built on|deployed on|deployed to|deployed via|deployed with|served by|served from|
		backed by|backed up|powered by|pinned to|registered with|registered at|billed|mounted at|mounted on|configured in|
		defined in|generated from|generated by|shared with`
	frequencies = `every|each|per|daily|weekly|monthly|nightly|annually|yearly|quarterly|weekdays|weekends|mondays|tuesdays|
		wednesdays|thursdays|fridays|saturdays|sundays|mornings|afternoons|evenings|nights|usually|typically|at most|at least|
		only|always|never|每天|每周|每月|每年|每季|每晚|每个|每分钟|只在周|工作日|通常|一般|固定|默认|至少`
	presentVerbs = `is|are|isnt|arent|has|have|does|doesnt|dont|do|can|cant|cannot|use|go|need|take|run|come|get|expire|
		happen|require|stay|是|在|有|会|要|用|走|由|为|需|不`
)

// What speaks against.
const (
	temporaryWords = `today|todays|tonight|tomorrow|yesterday|this morning|this afternoon|this evening|this week|this weekend|
		this sprint|this time|this run|this session|next week|next month|next step|will ask|下个月|下月|last night|last week|
		last run|next run|right now|just now|for now|at the moment|currently|so far|still|yet|again|later|soon|asap|eod|
		overnight|temporarily|in progress|than usual|by monday|by tuesday|by wednesday|by thursday|by friday|by noon|
		after lunch|called off|one more|is in a meeting|今天|今日|今晚|今早|明天|明日|明早|后天|昨天|昨日|昨晚|本周|这周|下周|
		上周|本次|这次|刚才|刚刚|目前|当前|暂时|暂无|暂不|正在|还没|尚未|仍在|稍后|待会|尽快|一下|预计|先别|赶在|下班前`
	days = `on monday|on tuesday|on wednesday|on thursday|on friday|on saturday|on sunday|for monday|for tuesday|
		for wednesday|for thursday|for friday|arrives|lands at|departs`
	planStarts = `todo|to do|need to|needs|i need to|we need to|will|ill|i will|going to|plan to|planning|next|should|
		i should|we should|could|want to|i want to|lets|remember to|remind|dont forget to|must|try|look into|investigate|
		follow up|waiting|wait for|wait until|working on|continue|finish|consider|待|需要|计划|准备|打算|下一步|接下来|继续|
		考虑|尝试|记得|等待|希望|可以`
	hedges = `maybe|might|perhaps|probably|possibly|likely|seems|seem|not sure|unclear|thinking about|considering|wondering|
		hopefully|i think|i feel|i guess|i always feel|at some point|someday|must have|would be nice|可能|也许|或许|似乎|好像|
		大概|感觉|不确定|考虑|有空`
	states = `heartbeat|heartbeat ok|is up|is down|are up|are down|is ok|all ok|is fine|are fine|looks fine|looks good|
		all good|all clear|healthy|is running|are running|is green|is red|is done|is ready|is complete|is empty|is blocked|
		is broken|is expired|has expired|is deployed to staging|is merged|is in review|is cancelled|is canceled|is away|
		is off|is back|is live|is happy|are passing|all passing|tests passing|tests passed|all passed|check passed|
		checks passed|tests pass|succeeded|successfully|completed|works now|uptime|nothing|no new|no changes|no issues|
		no errors|no action|unread|regressions|as always|as usual|as expected|no reply|runs normally|on schedule|心跳|正常|
		通过了|测试通过|全部通过|成功|完成|无异常|无新|封新邮件|封未读|无待|无需处理|进度|运行中`
	doneStarts = `已|完成|修复|更新|新增|添加|创建|提交|推送|部署了|发送|整理|检查|查看|查了|帮|讨论|开始|运行了|执行|测试了|重启|重新|实现|优化|删除了|收到|回复|上线|处理|阅读|分析|研究|生成|安装`
	doneMarks  = `已经|已把|已将|已回复|已发|已修|已更新|已保存|已写|已记录|已推|已上线|已完成|了一`

	irregularPast = `ran|sent|made|got|went|took|had|was|were|did|didnt|wrote|built|spent|saw|met|gave|found|began|broke|came|
		left|lost|paid|bought|brought|told|heard|caught|kept|sold|woke|felt|been|seen|gone|done|knew|thought|couldnt|wasnt`
	// remarkWords follow "always" or "never" in a remark, not a rule.
	remarkWords = `mind|ending|nice|good|fun|great|worth|a|an|the|on|happy|glad|something|before|again`
	platitudes  = `is valuable|is important|is key|is a win|is crucial|is essential|is good|is great|is hard|is simple|
		is useful|more useful|pays off|很重要|的重要性|是关键|很有用|很有价值`
	// vagueGoals are the words of resolutions that name no action.
	vagueGoals = `thorough|thoroughly|careful|carefully|patient|patience|diligent|mindful|attentive|proactive|communicate|
		communication|double check|my work|your work|things simple|it simple|do better|try harder|my best|your best|
		plan ahead|keep learning|assumptions|properly|细心|仔细|耐心|认真|细致|及时|用心|努力|沟通|更系统|持续学习|持续改进|
		加强|确保|提高效率|举一反三`
	// complaints follow "is always" in a complaint.
	complaints = `slow|late|busy|down|broken|flaky|annoying|tired|noisy|messy|painful|hard|tricky|so|such|too`
	jokes      = `lol|lmao|haha|ugh|sigh|as always|when you need it|of course|oops|should have|should always have|哈哈|唉`
	// shortLivedSubjects are subjects that are gone in a day, whatever is said of them.
	shortLivedSubjects = `the pr|the mr|the pull request|the fix is in|the fix is deployed|the fix is merged|the ticket|
		the meeting|the call|the draft|the parcel|the upload|the download|快递|外卖|会议改|报告保存|文件放`
	// checks are what fails while work is going on.
	checks = `ci|build|the build|test|tests|the test|the tests|test suite|the test suite|lint|pipeline|the pipeline|the job|
		deploy|the deploy`
	failures = `fails on|fail on|fails with|hangs on|crashes on|times out on|breaks`
	// measurements name a value that is observed, not configured.
	measurements = `is on version|is on the latest|is at version|负载|使用率|连接数|余额|温度|数量`
	// reportStarts begin the lines of a change report, which have no subject.
	reportStarts = `adds|fixes a|fixes the|solves|replaces|enables|removes|builds on|provides|improves|supports|allows|gives|
		reduces|makes|支持`
	reportWords = `now calls|now returns|now supports|now handles|now rejects|now works|now shows|now validates|
		codespan no longer|codespan now|this use case`
	// commentary is what essays and news say about the world at large.
	commentary = `is becoming|are becoming|the future of|trend|paradigm|ecosystem|industry|announced|launches|newsletter says|
		article|according to|more important|正在成为|成为|趋势|范式|生态|行业|未来|更重要|是关键|重要性|宣布|发布了`

	danglingStarts = `it|its|this|that|thats|these|those|they|both|same|also|then|but|and|so|which|there|the latter|
		the former|otherwise|instead|它|这|那|该|其|此|也|但|而|所以|然后|否则|两者`
	subjectlessStarts = `lives|requires|needs|works|only works|only accepts|only supports|doesnt|does not|fails|rejects|
		ignores|expires|located|hosted|stored|limited to|must be|has to be|不支持|只支持|仅支持|部署在|位于|存放在|保存在|
		放在|地址是|端口是`
	groundedStarts = `it is safe|it is better|it takes|it turns out|this repo|this project|this machine|this workspace|
		this server|there is no|there are no|这台|这个项目|这个仓库|其他`
	danglingWords = `the above|see above|see below|as follows|the following|this one|that one|this issue|this bug|
		this approach|this way|than this|option a|option b|option 1|option 2|do that|do this|do it|上述|如下|以下|以上|
		这个问题|该问题|这种|这样|此方案|该方案|此方法|该方法|此原则|该原则|此规则|该规则|方案a|方案b`
	blanks = `none|n a|nothing|no new|no decisions|no lessons|tbd|无|暂无|没有|今日无`
	// valueWords come before a figure that is a value, not a name as in "worker 2".
	valueWords = `is|are|at|on|to|after|for|every|是|为|在|最多`
	changes    = `now|no longer|moved|changed|switched|instead|replaces|replaced|anymore|any more|updated|改为|改成|改用|改到|
		改在|换成|不再|迁到|迁移到|搬到|现在`
)
