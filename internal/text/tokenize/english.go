package tokenize

import (
	"strings"
	"sync"
)

var fillers = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`a about after again all also am an and any are aren as at be because been before being both
		but by can could couldn did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here
		hers herself him himself his how i if in into is isn it its itself just me might more most much must my myself no nor not of on
		once only or other our ours own shall she should shouldn so some such than that the their theirs them themselves then there
		these they this those through to too until us very was wasn we were weren what when where which while who whom whose why will
		with would wouldn you your yours yourself`) {
		set[word] = true
	}
	return set
})

func isFiller(word string) bool { return fillers()[word] }

// A stemmer cuts endings, so it cannot tell that "broke" is "break". Forms that are also common words of their own are left out.
var irregular = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for family := range strings.FieldsSeq(`become,became begin,began,begun break,broke,broken bring,brought build,built buy,bought
		catch,caught child,children choose,chose,chosen come,came deal,dealt draw,drew,drawn drink,drank,drunk drive,drove,driven
		eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought find,found fly,flew,flown foot,feet forget,forgot,forgotten
		freeze,froze,frozen get,got,gotten give,gave,given go,went,gone,goes grow,grew,grown hang,hung hear,heard hide,hid,hidden
		hold,held index,indices keep,kept know,knew,known lead,led learn,learnt lose,lost make,made man,men mean,meant meet,met
		mouse,mice overwrite,overwrote,overwritten pay,paid person,people rebuild,rebuilt rewrite,rewrote,rewritten ride,rode,ridden
		run,ran say,said see,saw,seen seek,sought sell,sold send,sent shoot,shot show,shown sing,sang,sung sit,sat sleep,slept
		speak,spoke,spoken spend,spent stand,stood steal,stole,stolen stick,stuck swim,swam take,took,taken teach,taught tell,told
		think,thought throw,threw,thrown tooth,teeth understand,understood wake,woke,woken wear,wore,worn win,won woman,women
		write,wrote,written`) {
		forms := strings.Split(family, ",")
		for _, form := range forms[1:] {
			bases[form] = forms[0]
		}
	}
	return bases
})

func baseForm(word string) string {
	if base, found := irregular()[word]; found {
		return base
	}
	return word
}
