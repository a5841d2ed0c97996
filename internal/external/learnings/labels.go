package learnings

import (
	"strings"
	"sync"
)

// role is what a section or a labelled line means.
type role int

const (
	noRole role = iota

	// Roles that hold prose.
	summaryRole
	detailsRole
	contextRole
	errorRole
	causeRole
	suggestionRole
	lessonRole
	fixRole

	// Roles that hold other fields.
	metadataRole
	resolutionRole
	maintenanceRole

	// Short values whose labels also occur in ordinary prose and in output.
	dateRole
	priorityRole
	statusRole
	areaRole
	categoryRole
	sourceRole
	commandRole
	complexityRole
	frequencyRole
	resolvedRole
	commitRole

	// Short values whose labels mean the same wherever they stand.
	loggedRole
	tagsRole
	filesRole
	seeAlsoRole
	patternKeyRole
	recurrenceRole
	firstSeenRole
	lastSeenRole
	reproducibleRole
	relatedFeaturesRole
	promotedRole
	skillPathRole
)

func (r role) holdsProse() bool     { return r >= summaryRole && r <= fixRole }
func (r role) holdsValue() bool     { return r >= dateRole }
func (r role) hasUniqueLabel() bool { return r >= loggedRole }

var roleWords = sync.OnceValue(func() map[string]role {
	return vocabulary(map[role]string{
		summaryRole: `summary, requested capability, capability, request, feature, tl;dr, 摘要, 概述, 概要, 简述, 总结, 需求, 需求描述, 请求的功能,
			요약, кратко, резюме, resumen, resumo, résumé, zusammenfassung`,
		detailsRole: `details, detail, description, what happened, what went wrong, problem, issue, symptom, symptoms, mistake,
			observation, discovery, finding, findings, incident, 详情, 詳情, 详细, 细节, 描述, 内容, 问题, 問題, 问题描述,
			现象, 現象, 症状, 错误描述, 错误现象, 事件, 经过, 发现, 詳細, 문제, 상세, 증상, проблема, детали, описание,
			problema, detalles, detalhes, problème`,
		contextRole: `context, user context, background, situation, scenario, use case, motivation, 背景, 上下文, 场景, 場景, 情境, 用户场景, 用户背景,
			상황, контекст, contexto, contexte, kontext`,
		errorRole: `error, error message, error output, error log, output, stderr, traceback, 错误, 錯誤, 错误信息, 錯誤訊息, 报错, 报错信息,
			エラー, 오류, ошибка, erro, erreur, fehler`,
		causeRole: `cause, causes, root cause, root causes, likely cause, reason, why, diagnosis, 原因, 根因, 根本原因, 问题原因, 错误原因, 问题根因, 根源,
			원인, причина, causa, causa raíz, causa raiz, ursache`,
		suggestionRole: `suggested fix, suggested action, suggested actions, suggested implementation, recommended action,
			recommendation, suggestion, 建议, 建議, 建议修复, 修复建议, 建议操作, 建议行动, 建议实现, 改进建议, рекомендация,
			제안`,
		lessonRole: `lesson, lessons, lesson learned, lessons learned, learning, learnings, learned, key learning, key lesson,
			what I learned, takeaway, takeaways, key takeaway, rule, new rule, prevention, next time, do instead,
			do differently, what to do differently, how to apply, best practice, correct approach, correct behavior,
			correction, insight, 教训, 教訓, 经验, 經驗, 经验教训, 核心教训, 学到, 学到的, 学习, 学习点, 规则, 規則, 预防,
			預防, 避免, 下次, 以后, 正确做法, 正確做法, 最佳实践, 可复用, 学び, 교훈, урок, вывод, правило, lección, lição,
			leçon, lektion`,
		fixRole: `fix, fixes, fix applied, solution, workaround, remedy, remediation, mitigation, action, actions,
			action items, action taken, corrective action, next steps, plan, 修复, 修復, 解决, 解決, 解决方案, 解決方案,
			解决方法, 解决办法, 修复方案, 修正, 方案, 改进, 改進, 改进措施, 措施, 对策, 行动, 处理, 解法, 対策, 対処, 해결,
			해결책, 조치, решение, исправление, solución, solução, lösung`,
		metadataRole:    `metadata, meta, recurrence, 元数据, 元信息, метаданные`,
		resolutionRole:  `resolution, 解决记录, 处理结果`,
		maintenanceRole: `maintenance`,
		dateRole:        `date, time, timestamp, when, created, recorded, 时间, 時間, 日期, 发生时间, 날짜, дата, fecha, datum`,
		priorityRole:    `priority, severity, 优先级, 優先級, 严重程度, 严重性, 重要性, 우선순위, приоритет, prioridad, priorität`,
		statusRole:      `status, 状态, 狀態, 상태, статус, estado, statut`,
		areaRole:        `area, 领域, 区域, 模块, область`,
		categoryRole:    `category, type, kind, 类别, 類別, 分类, 类型, категория`,
		sourceRole:      `source, 来源, 來源, источник`,
		commandRole: `command, cmd, command attempted, attempted command, command run, failed command,
			command/operation attempted, 命令, 执行命令, команда`,
		complexityRole:      `complexity, complexity estimate, 复杂度, 复杂度估计, 复杂度评估`,
		frequencyRole:       `frequency, 频率`,
		resolvedRole:        `resolved, resolved at, resolved on, 解决时间`,
		commitRole:          `commit/pr, commit, commits, pr`,
		loggedRole:          `logged, logged at, 记录时间, 記錄時間`,
		tagsRole:            `tags, 标签, 標籤, теги`,
		filesRole:           `related files, related file, 相关文件`,
		seeAlsoRole:         `see also, related entries, 参见, 另见`,
		patternKeyRole:      `pattern-key, pattern-keys`,
		recurrenceRole:      `recurrence-count, occurrences, 复发次数, 重复次数, 出现次数`,
		firstSeenRole:       `first-seen, 首次出现`,
		lastSeenRole:        `last-seen, 最近出现`,
		reproducibleRole:    `reproducible, 可复现, 可重现`,
		relatedFeaturesRole: `related features, 相关功能`,
		promotedRole:        `promoted, promoted to, 已晋升, 已提升`,
		skillPathRole:       `skill-path`,
	})
})

var numbering = pattern(`^(?:\d+[.、)]|[一二三四五六七八九十]+、)`)

// roleOf knows a label by its whole wording, less any emoji, number or remark in brackets.
func roleOf(label string) role {
	return roleWords()[normalise(withoutBracketed(withoutNumber(label)))]
}

// likelyRole also knows a label by how it opens, as in "Root cause of the outage".
func likelyRole(label string) role {
	if r := roleOf(label); r != noRole {
		return r
	}
	r, rest, _ := cutKeyword(withoutNumber(label), roleWords())
	if roleOf(rest).holdsValue() {
		return noRole // "Fix date" holds a date, not a fix
	}
	// "Error handling" and "Feature flags" are subjects, not an error and a summary.
	vague := r == errorRole || r == summaryRole
	setApart := strings.TrimLeft(rest, separators) != strings.TrimSpace(rest)
	if r == maintenanceRole || r == resolutionRole || r == promotedRole || (r.holdsProse() && (!vague || setApart)) {
		return r
	}
	return noRole
}

func withoutNumber(label string) string {
	label = trimEmoji(label)
	return label[len(numbering().FindString(label)):]
}
