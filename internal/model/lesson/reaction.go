package lesson

import (
	"slices"
	"strings"
)

const (
	// reactionWords steer the work at hand and name nothing beyond it.
	reactionWords = `a an the this that these those it its them they one ones other another same all any some both there here now then again still yet
		back last previous next old new original i me my we you your youre u is are was were be been do does did dont doesnt didnt not no nope
		so too very just only please and but or to of in on for with as like way what how why where wrong incorrect bad broken missing enough
		long short big small much many far slow fast keep leave stop try retry redo undo revert fix change put go continue finish use make delete
		remove add check look read see file files folder line lines thing things part step place code version problem issue error instead`
	reactionCharacters = "你我它这那个些的了是不别要再又还怎么为什样做试一次下吧啊呀呢吗错对行改回去来停继续重新把给用看太长短多少都就没有在搞弄意思文件问题请"
	// passingOrders hold for the moment only.
	passingOrders = `yet|for now|right now|this time|先别|先不|暂时|这次`
)

// isReaction reports whether a user's words only answer the moment: "wrong file", "keep it", "don't commit yet".
// People say the same ones in every conversation, so they recur without being a lesson.
func isReaction(s statement) bool {
	const remark = 8 // words
	p := Read(s.text())
	if p.Length() <= remark && p.Has(passingOrders) {
		return true
	}
	known := strings.Fields(reactionWords)
	return !slices.ContainsFunc(strings.Fields(p.spaced), func(word string) bool {
		return !slices.Contains(known, word) && !strings.Contains(reactionCharacters, word) && strings.Trim(word, "0123456789") != ""
	})
}
