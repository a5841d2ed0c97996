package detect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTurnsThatHoldAKind(t *testing.T) {
	for kind, turns := range map[Kind][]string{
		Correction: {
			"No, use the blue template.",
			"That’s not what I asked for",
			"wrong folder, can you redo it?",
			"From now on, sign my letters with my initials.",
			"My bad. But never push on Fridays.",
			"Like I said: stop adding comments",
			"why would you delete the lockfile?",
			"Celsius, not Fahrenheit",
			"Migrations in this repo are append-only",
			"you forgot this:\n```\nmake lint\n```",
			"why did you delete my notes?",
			"This isn't exactly what I wanted",
			"no emojis please",
			"Fine. Don't touch the lockfile though.",
			"不對，會議在週四",
			"你为什么不先跑测试",
			"不对，会议在周四",
			"以后都用公制单位",
			"我说的是上个季度",
			"谁让你删日志的？",
			"别再加表情了",
			"the timetable you sent is outdated",
			"我刚写的那段被你覆盖了",
		},
		Feature: {
			"I wish you could read my calendar",
			"Is there a way for you to watch a folder?",
			"It would be nice if reports came as PDF",
			"要是能自动同步日历就好了",
			"能不能支持语音输入？",
		},
		KnowledgeGap: {
			"FYI the office closes at four",
			"That endpoint was deprecated in March",
			"那个接口已经下线了",
		},
		Error: {
			"look:\n```\nTraceback (most recent call last):\n```",
			"zsh: command not found: rg",
			"报错了 TypeError: x is not a function",
			"main.c:3:1: error: expected declaration",
		},
	} {
		for _, turn := range turns {
			assert.Contains(t, Kinds(turn), kind, turn)
		}
	}
}

func TestOrdinaryTurnsHoldNothing(t *testing.T) {
	for _, turn := range []string{
		"",
		"No problem, take your time",
		"no, that's fine",
		"Can you add a login page?",
		"Add error handling to the parser",
		"Is that wrong?",
		"Should I always use a lockfile?",
		"Why did you pick Postgres?",
		"Sorry, I meant Tuesday, not Monday",
		"I gave you the wrong path",
		"Thanks, you fixed it and it doesn't crash",
		"Show a warning if the total is wrong",
		"Run the script you wrote",
		"I'm not sure, it doesn't matter",
		`Make the button say "No, that's wrong"`,
		"Make the button say 'no, you're wrong'",
		"> No, you forgot the attachment\nDraft a polite answer",
		"The reviewer wrote:\nThat's wrong. Never use globals.",
		"```\nnever use this\n```",
		"explain ```\nnever use this",
		"ugh, I can't find my keys",
		"You got this, don't give up!",
		"No, I haven't.",
		"Write a function that always returns a copy and doesn't mutate its input",
		"Add a retry to the client. Don't change its API. Use a queue instead of a list.",
		"no errors now",
		"no, still the same",
		"帮我写一个脚本，不要用第三方库",
		"看看哪里不对",
		"唉，今天太累了",
		"这是我的简历，帮我看看",
		"你写的很好，不用改了",
		"明天应该不用上班",
		"不错，继续",
		"没问题，不用担心",
		"这样写对不对？",
		"我刚才说错了，是周三，不是周二",
		"帮我写一个登录页面",
		"把“不对，你搞错了”翻译成英文",
		"这两个有什么区别",
		"这个以后再说",
		"the manual says you should never unplug it",
		"快递员送错楼了",
		"怎么让风扇别那么吵",
	} {
		assert.Equal(t, []Kind{}, Kinds(turn), turn)
	}
}

func TestWordsAroundALongPasteAreRead(t *testing.T) {
	paste := strings.Repeat("lorem ipsum dolor\n", 100_000)
	assert.Equal(t, []Kind{Correction}, Kinds("You forgot the footer.\n"+paste))
	assert.Equal(t, []Kind{Correction, Error}, Kinds(paste+"fatal: bad object\nYou broke the build."))
}

func FuzzKinds(f *testing.F) {
	for _, seed := range []string{"No, use tabs", "不对，\xff", "```\n\"", "he wrote:", "a, b?", "Error: x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, turn string) {
		kinds := Kinds(turn)
		assert.NotNil(t, kinds)
		assert.Subset(t, []Kind{Correction, Feature, KnowledgeGap, Error}, kinds)
	})
}

func TestColourHidesNothing(t *testing.T) {
	assert.Equal(t, []Kind{Correction}, Kinds("\x1b[31mNo, use the blue template.\x1b[0m"))
	assert.Equal(t, []Kind{Error}, Kinds("\x1b[1;31merror\x1b[0m: linking failed"))
	assert.True(t, AsksToRemember("\x1b[1mRemember this\x1b[0m"))
}

func TestAnAnswerThatStartsWithNoCorrectsNothing(t *testing.T) {
	for _, turn := range []string{
		"no tests are failing anymore", "no, the bug is gone", "No, it passed this time", "nope, I was on the train", "no warnings",
		"no, we have two of those", "no the build is green", "no, that was yesterday", "no, go ahead",
	} {
		assert.Empty(t, Kinds(turn), turn)
	}
}

func TestOtherLanguagesAreNotReadAsEnglishOrChinese(t *testing.T) {
	for _, turn := range []string{
		"別のブランチを作って", "不要なファイルを削除して", "特別、別に問題ない", "不要한 파일을 지워 줘",
		"no, está bien así, gracias", "no hay prisa", "no, i test passano", "no, no hace falta", "no, grazie",
	} {
		assert.Empty(t, Kinds(turn), turn)
	}
}
