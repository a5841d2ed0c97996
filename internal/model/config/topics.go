package config

import (
	"fmt"
	"strings"
)

// Topic is a subject and the words that point to it.
type Topic struct {
	Name     string
	Keywords []string
}

func defaultTopics() []string {
	return []string{
		"weather = 天气, 温度, wind, rain, 预报",
		"code = 代码, script, python, bug, fix",
		"finance = 金融, 股票, stock, 交易",
		"skill = skill, clawhub, 技能",
		"learning = improve, learn, reflect, 学习",
		"memory = memory, remember, recall, 记忆",
		"browser = browser, playwright, 自动化",
		"config = config, 配置, setup, API, key",
	}
}

// ParseTopics reads lines such as "deploy = helm, rollout". A colon may stand for the equals sign.
func ParseTopics(lines []string) (topics []Topic, err error) {
	for _, line := range lines {
		at := strings.IndexAny(line, "=:")
		if at < 0 || strings.TrimSpace(line[:at]) == "" {
			return nil, fmt.Errorf("want `name = keyword, keyword`, not %.40q", line)
		}
		topic := Topic{Name: strings.TrimSpace(line[:at])}
		for keyword := range strings.FieldsFuncSeq(line[at+1:], func(r rune) bool { return strings.ContainsRune(",，、", r) }) {
			if keyword = strings.TrimSpace(keyword); keyword != "" {
				topic.Keywords = append(topic.Keywords, keyword)
			}
		}
		topics = append(topics, topic)
	}
	return topics, nil
}
