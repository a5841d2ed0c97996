package extract

// Headings and labels.
const (
	generatedHeadings = `light sleep|rem sleep|deep sleep|dream diary|promoted from short term memory|consolidated memory`
	chatHeadings      = `conversation summary|chat log|chat transcript|transcript|raw conversation|聊天记录`

	decisionTitles = `decision|decisions|decided|agreed|convention|conventions|决定|决策|决议|约定`
	lessonTitles   = `lesson|lessons|learned|learnt|learnings|til|gotcha|gotchas|rule|rule of thumb|note to self|for next time|
		教训|踩坑|铁律|切记`
	preferenceTitles = `preference|preferences|偏好|喜好`
	factTitles       = `fact|facts|remember|remember this|remember that|for the record|记住|牢记|记住这个|记住这点`
	// undecidedTitles turn a title such as "Decisions" into one for what is still to be settled, or holds for one piece of work.
	undecidedTitles = `pending|open|needed|proposed|possible|upcoming|next|no|todo|design|待|未|无|设计`
	// listTitles announce several things, so what follows them on their line may be only a list of subjects.
	listTitles = `decisions|lessons|lessons learned|learnings|gotchas|conventions`

	// withdrawnTitles stand over what is wrong, what no longer holds, or what is only an example.
	withdrawnTitles = `wrong|incorrect|anti pattern|anti patterns|antipattern|antipatterns|not to do|donts|bad|mistakes|myths|
		misconceptions|rejected|retracted|withdrawn|reverted|abandoned|superseded|deprecated|obsolete|outdated|
		template|templates|example|examples|错误做法|错误示范|反模式|反例|误区|废弃|作废|否决|过时|模板|示例`
	// plainTitles hold one of those words, but say nothing against the lines below.
	plainTitles = `went wrong|from mistakes`
	// borrowedTitles stand over plans and other people's ideas.
	borrowedTitles = `todo|to do|next steps|ideas|options|suggestions|news|reading|research|paper|papers|article|articles|
		待办|下一步|建议|新闻|资讯|调研|论文`
)

// Sentences that mark themselves.
const (
	people          = `user|the user|owner|the owner|用户|主人|老板`
	preferenceVerbs = `prefers|dislikes|hates|doesnt like|does not like|never wants|always wants|
		偏好|喜欢|更喜欢|不喜欢|讨厌|不希望`
	// generalWords tell "wants migrations reviewed before they run" from "wants a summary".
	generalWords    = `always|never|every|each|whenever|before they|before any|by default|每次|一律|以后|永远|始终`
	decisionStarts  = `decided|we decided|we agreed|决定|我们决定`
	commitments     = `to use|to keep|to adopt|to switch|to standardise|to standardize|to store|to stop|to never|to always|使用|采用|改用|统一`
	standingStarts  = `from now on|going forward|今后|从现在起`
	standingWords   = `always|never|must|dont|do not|avoid|必须|务必|一定要|不要|禁止|永远|一律`
	choiceWords     = `instead of|rather than|because|we use|we will|chose|而非|而不是|因为|替代|改用|统一`
	conditionWords  = `before|after|when|whenever|if|unless|because|instead of|rather than|or|so|前|时|否则`
	retractionWords = `scratch that|that was wrong|this was wrong|no longer true|no longer holds|retracted|withdrawn|superseded|作废|撤回`
)

// What keeps a marked sentence from making sense alone.
const (
	blanks     = `none|n a|nothing|no new|no decisions|no lessons|tbd|todo|暂无|没有|今日无|无新|无重大|无特`
	routine    = `heartbeat|all good|all clear|all green|nothing new|no issues|tests passed|tests pass|心跳|无异常|一切正常|已完成`
	hedges     = `maybe|might|perhaps|probably|not sure|considering|也许|或许|不确定|考虑`
	shortLived = `for now|temporarily|暂时|暂不|先不`
	// vagueGoals are the words of resolutions that name no action.
	vagueGoals = `thorough|thoroughly|careful|carefully|do better|is important|is key|is essential|is valuable|matters|
		细心|仔细|认真|很重要|是关键|重要性`

	danglingStarts = `it|its|this|that|thats|these|those|they|both|same|also|then|but|and|so|which|otherwise|instead|
		它|这|那|该|此|也|但|而|所以|然后|否则|两者`
	groundedStarts = `this repo|this project|this machine|this workspace|this server|这台|这个项目|这个仓库`
	danglingWords  = `the above|see above|see below|as follows|the following|this one|that one|this issue|this bug|
		this approach|this way|option a|option b|option 1|option 2|do that|do this|do it|上述|如下|以下|以上|
		这个问题|该问题|这种|这样|此方案|该方案|方案a|方案b`
)

// What tells a new value from another statement.
const (
	// valueWords come before a figure that is a value, not a name as in "worker 2".
	valueWords = `is|are|at|on|to|after|for|every|是|为|在|最多`
	changes    = `now|no longer|moved|changed|switched|instead|replaces|replaced|anymore|any more|updated|改为|改成|改用|改到|
		改在|换成|不再|迁到|迁移到|搬到|现在`
)
