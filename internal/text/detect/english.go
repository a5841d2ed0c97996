package detect

import "sync"

const (
	// enClause is the start of a clause, past any filler words.
	enClause = `(^|[,:] ?|\b(and|but|so) )((please|pls|plz|just|also|ok|okay|hey|ugh|oh|hmm+|wait|actually|dude|bro|now|honestly|again|yeah|well),? )*`
	enNo     = `^((ugh|oh|hmm+|wait|actually|um+),? )?(no+|nope|nah)[,:]? `
	enEnd    = `( ?[,:]|$)`
	enThat   = `\b(that|this|it|these|those|they)('s|s|'re| is| are| was| were)`
	enNot    = `(don'?t|do not)`
	// enDid is a verb of doing in the past tense.
	enDid = `(\w{2,}[^e ]ed|wrote|ran|put|sent|made|took|left|gave|set|cut|threw|kept|built|chose|did|went|lost|spelt|bought|hard-coded)\b`
	// enHere ties a statement to the user's own project or team.
	enHere   = `\b((in|for|on|across) (this|our|my|all (my|our)) (repo|repositor|project|code ?base|team|company|house|org|workspace)\w*|around here)\b`
	enAction = `(use|run|ask|check|add|put|write|keep|make|include|commit|push|call|reply|answer|respond|show|tell|give|send|start|` +
		`do|be|read|test|prefer|format|delete|remove|edit|touch|modify|change|create|confirm|update|set|install|merge|deploy|` +
		`assume|guess|leave|cite|sign|book|schedule|share|store|log|print|mention|say|name|wrap|verify|explain|cc|save|open|skip|hard-?code|rename|rewrite|mock|revert|kill|restart|overwrite|duplicate|repeat|apologi[sz]e|disable|ignore|invent|try|work|look|search|stop|wait|bother|go|stash|rebase|amend|force|follow|import)\b`
)

var english = sync.OnceValue(func() *language {
	return &language{
		idiom: anyOf(
			`\bno,? (prob|problems?|worries|rush|hurry|pressure|big deal|idea|thanks|thank you)\b`,
			`\bno(pe)?, (nothing|not yet|go ahead|go on|keep going|do it|you're right|you are right|i (haven't|don't|didn't|have not|do not) (have|know|mind|think|tried|seen))\b`,
			`\b(never ?mind|never (heard|seen|been|thought|knew|had|tried|used)|always (wanted|wondered|been|happy|good|nice))\b`,
			`\b`+enNot+` (worry|mind|know|care|remember|understand|hesitate|sweat|get me wrong|think|see|have)\b`,
			`\b(nothing( is|'s)?|not|isn't|weren't|wasn't) wrong\b`,
			`\bnot (bad|too bad|so bad|a bad|necessary|important|sure|yet|urgent|now|only|just|a (big deal|problem)|your fault)\b`,
			`\byou (didn't|did not|haven't|never) ((have|need) to|\w+ (anything|a thing))\b`,
			`\b(exactly|just|precisely|that's|that is) what i (meant|said|asked for|wanted)\b`,
			`\b(as|like) you (said|suggested|mentioned|described|recommended|proposed|asked)\b`,
			`\byou (mentioned|suggested|recommended|proposed|asked|explained|described)\b`,
			`\bwrong (number|window|chat)\b`, `\bi said (yes|no|hi)\b`, `\bi meant to (ask|tell|mention|do)\b`, `\bthan (i|we) (expected|wanted|needed)\b`,
			`\boh no\b`, `^(no|nope|nah), (but|never been|not really|i (haven't|didn't|don't)(\W*$|,| \w+ (it|them) yet))`,
			`\b`+enNot+` (ever )?(be (afraid|scared|shy|sorry|sad)|give up|quit)\b`, `\bnever (give up|know|happen)\b`,
			`\bwhat('s| is| was| went| could be| might be) wrong( here| with (the|my|this|it)\b|$)`, `\bsomething('s| is| went| was| seems) wrong\b`,
			`\b`+enNot+` (change|touch) a thing\b`, `\byou (didn'?t|did not) even (need|have to|break a sweat)\b`, `^no way\b`,
			`\b(next time|whenever|every time|any ?time) i('m| am| go| visit| see| try)\b`, `\bi (never|always) (forget|get|mix|lose|struggle|wonder)\b`,
			`\b`+enNot+` forget\b`, `\bwe `+enNot+` (need|have) to\b`,
		),
		ownSlip: anyOf(
			`\bmy (bad|mistake|fault|typo|error)\b`, `\b(oops|whoops|scratch that)\b`, `\bsorry,? i (meant|said|mean)\b`,
			`\bi (was|am|got (it|that|this)|had (it|that)) (wrong|mistaken)\b`, `\byou('re| are| were) right\b`,
			`\bi (misspoke|misread|mistyped|misremembered|forgot|messed up|mixed|made a (mistake|typo)|changed my mind|stand corrected)\b`,
			`\bi \w+ (you |it |in |to |at )?the wrong\b`, `\bon second thoughts?\b`, `^turns out\b`, `\bi should(n'?t| not)? have\b`,
		),
		supposing: anyOf(
			`\b(if|whether|unless|in case|suppose|not sure|(checks?|verify|asserts?|ensures?) that)\b[^,]*`,
			`\bwhen (the|a|an|it|its|they|their|there|something|someone)\b[^,]*`,
			`\b(he|she|they|someone|(my|the|our|a) \w+) (said|says?|told me|tells me|thinks|wrote|claims?|keeps saying|insists|warns|recommends?)\b.*`,
			`\b(users|customers|people|docs) (say|report|complain|keep)\b.*`, `\b(i (read|heard)|according to|is it true)\b.*`,
			`^(tell|remind|text) (him|her|them|\w{3,} (that|the|to|i|we|it))\b.*`, `^(list|name|give me \w+) (things|ways|reasons)\b.*`,
			`\b(the|my|our) (client|customer|boss|manager|designer|landlord|teacher|wife|husband) (wants|asked|prefers|would like)\b.*`,
		),
		reproach: anyOf(
			`\bhow many times (do|have|must|did) i\b`, `\b(didn'?t|haven'?t) i (just |already )?(say|said|tell|told|ask)`,
			`\bwho (told|asked) you\b`, `^(when |where )?did i (ever )?(ask|tell you|say)( you| for| to| anything)\b`,
			`\bwho said (to|you|anything)\b`, `\bwhat part of\b.*\bunderstand`, `\bdid you (even|seriously|really just)\b`,
			`\b(are you|you're) (\w+ )?(kidding|serious|stupid|dumb|blind|even listening)\b`, `\byou call (that|this)\b`,
			`\bwhy would you\b`, `^(ugh|seriously|really)\b.*\bagain\b`,
			`\b(can|could|would) you\b.*\b(from now on|going forward|next time|in (the )?future|before you \w+ any)`,
			`\bwhy (do|are|did) you (keep|still|always|ignore)\b`, `\bwhy (the \w+|on earth) (did|do|are|would) you\b`,
			`\b(can|could|would|will) you (please )?(stop \w+ing|not)\b`,
			`\bwhy('d| did| have| do| would) you (just |even |go and )?(remov|delet|chang|add|creat|modif|touch|edit|revert|skip|stop|renam|overwr|rewr|commit|push|hard-?cod|put|mak|made|say|said|ignor|assum|mov|drop|comment|disabl|run|ran|send|sent|forg|lie|give|gave|tell|told|wr[io]t|install|replac|break|broke|leave|left|do (that|this|it))`,
			`\bwhere('d| did) you (get|come up with)\b`, `^(seriously|really|wait|what)\b.*\byou (just )?(removed|deleted|pushed|skipped|disabled|hard-?coded)\b`,
			`\b(would you mind|appreciate it if you)\b.*\b(not|stop\w*|before|always|every|any|each|first)\b`, `^since when (do|did|are|is) (we|you|i|it)\b`,
			`\byou never (gave|ran|sent|made|wrote|did|\w+ed)\b`,
			`\bwhy (didn'?t|did not|haven'?t|aren'?t|won'?t) you\b`, `\bwhy (did|are|have) you not\b`, `\bwhy are you (not )?\w+ing\b`, `\bhow come? you\b`,
			`\b(weren'?t|aren'?t) you (supposed|meant)\b`, `\b(didn'?t|haven'?t) we (just |already )?(agree|say|said|decide|discuss)`,
			`\bwhat('?s| is) wrong with you\b`, `\b(wtf|what the \w+) (are|did|have) you\b`, `\bwhat (are you doing|have you done)\b`,
			`\bi('ve| have)? (already |just |explicitly |clearly |specifically )?(told you( (to|not|that|before|already|twice|this|we|i|it|the|never|no|you|already|earlier|\w+ times)\b|[,:]|$)|asked you (not )?to\b)`,
		),
		standing: anyOf(
			`\b(from now on|from here on|going forward|henceforth|for future reference|as a (general )?rule)\b`,
			`\b((house|ground|general|standing|golden) rules?|rule of thumb (for|here|in)|(our|my|team|house) (convention|policy|rule|style) is)\b`,
			enClause+`(new )?(rule( of thumb)?|convention|policy|reminder|note to self):`,
			`\b(is|are) off[ -]limits\b`, `\bunless i (ask|say|tell)`, `\bwithout (asking|checking with|telling) me\b`,
			`\b(ask|check with|confirm with) me (first|before)\b`,
			`^(`+enHere+`,? )?we (only |all )?(use|write|keep|put|prefer|follow|squash|indent|name)\b.*\b(here|only|everywhere|not)\b`,
			`^`+enHere+`,? (we|all|every\w*|always|never)\b`, `^\w+( \w+){0,2} `+enHere+` (are|go|use|must|should|need|get|live)\b`,
			`\b(keep|make) (your )?(answers|replies|responses|messages|summaries)\b`,
			enClause+`be (more |less )?(concise|brief|direct|terse|verbose|formal|careful)\b`,
			enClause+`(in (the )?future|next time|by default),? (please |you |always |never |just |`+enNot+`|`+enAction+`)`,
			enClause+`(always|never|never ever) `+enAction, `\b`+enNot+` (you )?ever\b`,
			`\b(you|we) (should|must|need to|have to) (always|never)\b`, `\bwe (always|never) `+enAction,
			enClause+`(whenever|every time|any ?time) (you|i)\b[^,]*, (please |always |`+enNot+`|`+enAction+`)`,
			enClause+enAction+`.* (next time|in (the )?future)$`,
			enClause+`remember(:| this: ?\S| that\b)`, enClause+`(call me|address me as) \S+( ?,|$)`,
			`\b(make (it|that|this) a (habit|rule|point)|get in(to)? the habit|(that|this|same) (goes|applies) (for|to) (all|every|any))`,
			enClause+`default to \w`, `\b(for|in|with) (everything|anything) (you|i|we|on|in)\b`, `\bbefore (telling me|you (tell me|say|call it|claim))\b`,
			`\b(when|whenever|any ?time|every time) you (suggest|recommend|book|order|draft|write|schedule|plan|send|reply|answer|summari[sz]e|commit|open|quote|give)\b`,
			enClause+`(no need to|you `+enNot+` (need|have) to)\b.*\b(every|each) (time|single|reply|message)`,
			enClause+`(less|fewer) \w+( \w+)?,? (please|pls|plz)\b`, `^(one|no|only|max) \w+( \w+)? per \w+(,? please|,? max)?$`,
			`\bi (\w+ly |much |always )?prefer\b`, `\bi('d| would) (rather|prefer) (that )?you\b`,
			`\bi (hate|dislike|`+enNot+` (like|want)) (it when |when |how )?you\b`,
		),
		objection: anyOf(
			// A flat denial.
			// "No" alone may be an answer or another language, so an order or a contrast must follow it.
			enNo+`(not|never|always|please|stop|`+enNot+`|you (should|need|must|have|can'?t)|we (use|never|always|`+enNot+`)|i (said|meant|want|need|asked)|(it|that|this|they) (should|must))\b`,
			enNo+`(just )?`+enAction+` \S`, enNo+`.*\b(instead|rather than)\b`, enNo+`.*, not \S`,
			`\b(not|n'?t) (\w+ly |quite |at all )?(what|how|where) (i|we) (want|ask|mean|said|had in mind|need|expect|agree|discuss)`,
			enClause+`(wrong|incorrect)\b`, `^`+enClause+`not (quite|exactly|that|this|like (that|this)|there|those)\b`, `^correction:`,
			`\bthat (doesn'?t|does not) count\b`, `\b(that|this) (makes (no|zero)|(doesn'?t|does not) make( any)?) sense\b`, `\b(that|this) (doesn'?t|does not) (look|seem|sound) (right|correct)\b`,
			enThat+` (\w+ )?(wrong|incorrect|inaccurate|false|outdated|out of date|backwards|a mistake)\b`,
			enThat+`( still)?( not|n'?t) (quite |really |even )?(right|correct|true|accurate|it|what|how|where|the|my|our)\b`,
			`^\S+( \S+){0,4} (is|are|was) (still |all |just |\w+ly )?(wrong|incorrect)\b`,
			`\b(you|your|that's|this is|it's)\b[^,]*\bthe wrong \w+`,
			`\b(doesn'?t|does not) answer (my|the)\b`, `\b(isn't|is not|'s not) (a fix|acceptable|allowed|an option)\b`,
			`^(for the )?(second|third|fourth|fifth|last|\d+(nd|rd|th)) time( now| today)?[,:]`,
			`(n'?t|\bnot) (how|the way|where|what) we \w`, `\b(is|are|that's|it's) (just |basically )?(cheating|a cop-?out|a band-?aid|not (a (real |proper )?(fix|solution)|ok|okay|acceptable))\b`,
			`^(that's|thats|that is|those are|this is) (the|my|our|an?) (old|outdated|other|previous|deprecated|legacy) \w`, `^(that's|those are|these are|this is) last \w+'s\b`,
			`^`+enClause+`(it'?s|it is) (spel(led|t)|pronounced)\b`, `^(\S+ ){1,3}is a (she|he|woman|man)`+enEnd,
			`\bwe('ve| have)? (talked|spoke|been|went) (about|over|through) this\b`, `\b(it|that|this) should(n'?t| not)?('ve| have) (been|gone|stayed|used)\b`,
			// What the agent did.
			`\byou('ve| have)? (got|have) [^,]*\b(swapped|reversed|backwards|flipped|mixed up|wrong)\b`, `\byou (can'?t|cannot|mustn'?t) (put|commit|push|use|store|send|skip|delete|hard-?code)\b`,
			`\byou (gave|sent|wrote|linked|used|added|made|cited|quoted|picked|suggested)( me)? (404s|(is|are|was|were) (dead|broken|empty|outdated|missing|deprecated|closed)|(does|do|did|is|are)(n'?t| not)|fails|crashes)`,
			`\b(still|broke|broken|fails|failing|crashes|stopped)\b.*\b(after|since) your \w`, `\b(worked|was fine|was working) (\w+ )?(before|until) your?\b`,
			`\byour (last |new )?\w+ (broke|breaks|skips|ignores|misses|missed|omits|leaves out|left out|deleted|removed|introduced|(does|did)(n'?t| not))\b`,
			`\byou('re| are| were)( \w+ly)? (wrong|mistaken|missing|forgetting|confusing|ignoring|overthinking|overcomplicating|not (listening|supposed|following))`,
			`\byou('ve| have)?( just| \w+ly| also| still)? (forgot|forgotten|missed|broke|broken|ignored|misunderstood|misread|misspelled|skipped|overwrote|left out|mixed up|messed|screwed|fucked|ruined|butchered|assumed|invented|lied|made (that|it|this) up|hallucinated|keep \w+ing)\b`,
			`\byou (still )?(didn'?t|did not|haven'?t|have not|never `+enDid+`|shouldn'?t|should not|should have|should've|were supposed|weren't supposed)\b`,
			`\byou('re| are)( still)? ?(not|n'?t) \w+ing\b`, `\byou should (still|not|never|only)\b`, `\byou (can'?t|cannot) just\b`, `\byou did(n'?t| not)? (it|that|this) (wrong|again)\b`,
			`\byou('ve| have)? (just )?(deleted|removed|wiped|dropped|reverted|destroyed|duplicated|hard-?coded) (my|all|the|our|every)`,
			`\byou('re| are)? (still \w+ing|\w+(ed|ing)\b.* again)\b`,
			`\byou (said|claimed|told me)\b.*\b(but|yet)\b`, `\bi (had to (undo|revert|fix|redo)|undid|reverted|rolled back) (your|what you)\b`,
			// What the user asked for.
			`(^|[,:] |\b(but|like|as) )i (said|meant|asked for|never (said|asked)|didn'?t (ask|say|mean|want|tell)|did not (ask|say|mean|want))\b`,
			`(^|[,:] |\b(but|like|as) )i (only |just )(asked|wanted|meant)\b`, `\bwhat i (meant|asked for|wanted) (was|is)\b`, `\bi `+enNot+` (want|need) you to\b`,
			`\b(wasn'?t|weren'?t|was not|were not) supposed to\b`, `\bwe (already )?(agreed|said|decided)\b.*\b(not|no|never)\b`,
		),
		retort: anyOf(
			`\b(must|should) never\b`, `^(that'?s|that is|those are|these are|this is)( still)?( not|n'?t) \w`,
			`^`+enClause+`i (really )?`+enNot+` (like|want) (all|the|that|this|these|those|it|any|a|how)\b`, `\byou `+enNot+` (need|have) to \w+`,
			`^no (\w+ ){0,2}\w+(s|ing),? please$`, `^i (want|need|wanted|asked) [^,]+,? not \w+`, `^`+enClause+`(stop|wrong)(,|$)`, `\b(over-?engineer\w*|over-?complicat\w*|overkill)\b`,
			`\b(is|are)( not|n'?t) [^,]+, (it'?s|it is|they'?re|they are) `,
			enClause+`(go|change|switch|revert|roll) (it |that |this )?back to (the (old|previous|original)|how|what)\b`, `\b(bring|put) back\b`,
			// How things are done, or have changed.
			`\b(go|goes|live|lives|belongs?|are|is|use|do)\b.* around here$`, `^[^,]*\w by default(,|$)`, `\bbelongs? (in|under|to)\b.*\b(not|never)\b`,
			`\bwe('ve| have)? (dropped|ditched|stopped using|moved (off|away|to)|switched (to|from|off)|migrated (to|off|from)|no longer use)\b.*\b(now|ago|anymore|last (week|month|year))\b`,
			`^(i'm|i am) (a )?(vegetarian|vegan|allergic|lactose|colou?r-?blind|dyslexic|gluten)[^,]*(,| so) (so )?(please )?(no|never|don'?t|skip|avoid|leave|keep|remember|only|always)\b`,
			`^`+enClause+`you('re| are) (editing|looking|using|reading|changing|running|testing|calling|pointing|mixing|querying)\b`,
			// This, not that.
			`\b(use|uses|it's|its|is|are|be|goes|go|in|on|want|need|with)\b[^,]+, not [^,]+(,|$)`,
			`\bshould( not|n'?t)? (be|have been)\b.* (not|instead)\b`, `^\S+( \S+){0,2}, not \S+( \S+){0,2}$`, `\d\w* not (the )?\d`,
			enClause+`use\b.* (instead|rather than)\b`, `\bwe `+enNot+` (use|do|commit|push|put|allow)\b`,
			// Stop, undo, too much.
			enClause+`(stop|quit) (\w+ing\b|that\b|it\b|with\b)`, `^`+enClause+enNot+` `+enAction,
			enClause+`(undo|revert) (that|this|it|what you|your|those|the last change)\b`, enClause+`(put|change) (it|that|them) back\b`,
			`(^|`+enThat+` )(way |far |much |still )*too (long|verbose|wordy|formal|casual|short|vague|much|many|complicated|complex)\b`,
			enClause+`no more \w+`+enEnd,
		),
		task: anyOf(
			`^`+enClause+`((can|could|would|will) you (please |also |now )?|let'?s |i('d| would)? (want|need|like) (you )?to |help me )?`+
				`(implement|create|build|write|add|generate|design|set up|develop|refactor|review|analy[sz]e|plan|draft|explain|summari[sz]e|research|investigate|translate)\b`,
			`^you are (a|an)\b`,
		),
		wish: anyOf(
			`\bi wish (you|it|there|i could|we could|this|the)\b`, `\bif only (you|it|there)\b`, `\bfeature request\b`,
			`\b(would|'d) be (really |so |very )?(nice|great|cool|handy|useful|helpful|awesome) (if|to (have|be able))\b`,
			`\bis there (a|any|some) way (for you|you can|you could|to (have|make|get|let) you)\b`,
			`\bwhy can'?t you\b`, `\b(too bad|a shame|a pity) (that )?you can'?t\b`,
			`\b(like|love|want|need) (for )?you to be able to\b`, `\byou should be able to (also|automatically)\b`,
			`\bi('d| would) (love|like) (a way|an option|the ability|to be able|it if you could)\b`,
			`\b(do|will|could|can) you (ever |also )?(support|learn to|have (a way|the ability))\b`,
			`\bcan you also\b.* (automatically|every (day|week|morning))\b`,
		),
		fact: anyOf(
			`\b(fyi|for your information|for the record|for (future )?reference|heads[ -]up)\b`, enClause+`so you know\b`,
			enClause+`(note|keep in mind|bear in mind|be aware|remember) that\b`,
			`\byou (may|might|probably|wouldn't|couldn't) (not )?(know|be aware)\b`,
			`\b(was|were|been|got|is|are) (deprecated|renamed|retired|discontinued|decommissioned|moved to|replaced (by|with))\b`,
			`\bwe('ve| have)? (moved|migrated|switched|renamed|upgraded|no longer)\b`,
			`\bno longer (exists?|supported|used|maintained|available)\b`, enThat+` (outdated|out of date)\b`,
			`\bactually,? (the|our|my) [\w ]+ (is|are|lives|runs)\b`,
		),
	}
})
