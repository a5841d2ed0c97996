package learnings

import (
	"strings"
	"sync"
)

// purpose is what a heading is for when it is not the title of an entry.
type purpose int

const (
	titlesEntry purpose = iota
	qualifies           // a word that only modifies another, like "recent"
	namesLog            // Learnings, Entries, Open errors: entries follow
	explainsLog         // Format, Statistics: what follows is about the log
)

var structuralWords = sync.OnceValue(func() map[string]purpose {
	return vocabulary(map[purpose]string{
		qualifies: `md, the, a, an, of, and, to, for, this, my, our, new, recent, current, all, other, general, known, key, daily,
			file, self, improvement, agent, project, skill, extraction, quick, common, id, standard, level, value, type, item,
			与, 和, 及, 的, 新, 最近, 常见, 今日, 每日, 核心, 重要, 快速, 标准, 级别, 类型, 文件, 信息, 项目`,
		namesLog: `learning, lesson, learned, error, issue, feature, request, entry, entries, log, logging, record, history,
			archive, archived, correction, insight, best practice, knowledge gap, gotcha, backlog, open, closed, active,
			pending, resolved, fixed, done, completed, promoted, in progress, wont fix, 学习, 记录, 日志, 错误, 经验, 教训,
			功能, 需求, 请求, 条目, 列表, 历史, 归档, 最佳实践, 纠正, 已解决, 未解决, 待处理, 待解决, 已修复, 已完成, 进行中`,
		explainsLog: `format, template, definition, legend, usage, example, sample, index, content, table of contents, toc,
			statistic, stats, status, statuses, category, categories, priority, priorities, severity, area, field, instruction,
			guideline, guide, convention, purpose, about, overview, introduction, how to use, how to log, how to add,
			when to log, what to log, how it works, when to promote, promotion, resolving, schema, structure, reference,
			changelog, last updated, review schedule, 格式, 模板, 模版, 统计, 说明, 使用, 使用方法, 示例, 范例, 目录, 索引,
			状态, 定义, 分类, 类别, 优先级, 字段, 指南, 规范, 用途, 概览, 最后更新, 更新日志, 記錄, 說明, 統計, формат, шаблон,
			статистика, 형식, 템플릿, フォーマット, formato, plantilla, vorlage`,
	})
})

var watchlistTitle = pattern(`(?i)watch ?list|anti-?patterns|(?:common|recurring) mistakes|观察(?:列表|清单|名单)|反模式`)

// purposeOf calls a title structural only if every word of it is, so that
// "Entry format" is and "Wrong date format" is not.
func purposeOf(title string) purpose {
	const longest = 80
	if len(title) > longest {
		return titlesEntry
	}
	words := structuralWords()
	strongest := titlesEntry
	for rest := normalise(withoutBracketed(title)); rest != ""; {
		size := len(rest)
		for size > 0 && words[rest[:size]] == titlesEntry {
			size--
		}
		switch {
		case size > 0:
			strongest = max(strongest, words[rest[:size]])
			if plural := rest[size:]; strings.HasPrefix(plural, "s") && !opensWithWord(plural, words) {
				size++
			}
		case rest[0] >= '0' && rest[0] <= '9':
			size = 1
		default:
			return titlesEntry
		}
		rest = rest[size:]
	}
	if strongest == qualifies {
		return namesLog
	}
	return strongest
}

func opensWithWord(s string, words map[string]purpose) bool {
	for size := range len(s) {
		if words[s[:size+1]] != titlesEntry {
			return true
		}
	}
	return false
}

// withoutBracketed drops a remark in brackets from the end of a label.
func withoutBracketed(label string) string {
	if at := strings.IndexAny(label, "(（"); at > 0 {
		return label[:at]
	}
	return label
}
