package legacy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/graph"
	"hone/internal/model/score"
	"hone/internal/problem"
)

// TrailVersion is the last version of the trail that is known.
const TrailVersion = 3

// trail reads self-improvement-llm's .learning-trail.json, and hone's own JSON export, which has the same outline.
func (r Reader) trail(text string, c *Contents) {
	found := scanObject(text, c)
	if version := found["version"]; len(version) > 0 && isLater(textOf(version[0].value)) {
		c.warn(version[0].line, "version %.10s is later than any that hone knows; it was read as version %d",
			textOf(version[0].value), TrailVersion)
	}
	for _, row := range r.rows(slices.Concat(found[""], found["entries"], found["learnings"]), c) {
		if !exportedEntry(row) {
			trailEntry(row)
		}
	}
	for _, row := range r.rows(found["watchlist"], c) {
		issue := row.text("issue")
		row.add(entry.Entry{
			Kind:       entry.Learning,
			Text:       issue,
			Recurrence: row.count("count"),
			Source:     entry.Watchlist,
		}, "watchlist", issue)
	}
	for _, row := range r.rows(found["changes"], c) {
		trailChange(row)
	}
	for _, one := range found["principles"] {
		r.principle(one, c)
	}
	for _, row := range r.rows(found["scores"], c) {
		trailScore(row)
	}
	trailGraph(r.rows(found["graph.nodes"], c), r.rows(found["graph.edges"], c), c)
}

// isLater reports whether a version, such as 4 or 3.2.2, comes after TrailVersion.
func isLater(version string) bool {
	major, minor, _ := strings.Cut(version, ".")
	number, _ := strconv.Atoi(strings.TrimPrefix(major, "v"))
	return number > TrailVersion || (number == TrailVersion && strings.Trim(minor, "0.") != "")
}

// principle reads a text, or an object that holds one.
func (r Reader) principle(one item, c *Contents) {
	value := r.redacted("", one.value)
	if fields, isObject := value.(map[string]any); isObject {
		value = cmp.Or(textOf(fields["principle"]), textOf(fields["text"]), textOf(fields["content"]))
	}
	if text := textOf(value); text == "" {
		c.fail(one.line, "a principle with no text")
	} else if !slices.Contains(c.Principles, text) {
		c.Principles = append(c.Principles, text)
	}
}

func trailEntry(r *row) {
	id := r.text("id")
	logged := r.text("logged", "timestamp", "date", "created")
	e := entry.Entry{
		Text:       r.text("summary", "message", "content", "title", "description"),
		Details:    r.text("details"),
		Fix:        r.text("suggested_action", "suggested_fix", "fix"),
		Command:    r.text("command"),
		Output:     r.text("error"),
		Context:    r.text("context"),
		At:         r.parseTime(logged),
		FirstSeen:  r.time("first_seen"),
		LastSeen:   r.time("last_seen"),
		PromotedTo: r.text("promoted_to"),
	}
	e.Text = cmp.Or(e.Text, firstLine(e.Details), firstLine(e.Output), firstLine(e.Fix))
	prefix, _, _ := strings.Cut(id, "-")
	e.Kind = KindOf(r.text("type"), r.text("category"), strings.Replace(prefix, "ERR", "error", 1))
	// The trail counts repeats, so its first occurrence is 0.
	if repeats := r.count("recurrence_count"); repeats > 0 {
		e.Recurrence = repeats + 1
	}
	if e.Kind == entry.Error && e.Fix == "" && r.fields["source"] != "auto-detect" {
		e.Fix = FixIn(e.Text)
	}
	if id != "" {
		e.Aliases = []string{id}
	}
	switch event := r.text("bus_event_id"); {
	case event != "":
		// Its summary is only the topic and the start of the details.
		e.Text = cmp.Or(e.Details, e.Text)
		e.Details = ""
		r.add(e, "bus", event, e.Text)
	case id == "" || strings.HasSuffix(id, "-000"): // Migration gives that id to every row that has none.
		r.add(e, "trail", logged, e.Text)
	case strings.Contains(logged, "."): // Microseconds tell the row from all others, so its summary may change.
		r.add(e, "trail", id, logged)
	default:
		r.add(e, "trail", id, logged, e.Text)
	}
}

// FixIn returns a summary that ends in advice, such as "npm fails here; use pnpm", or else "".
// The trail's command line has no other place for a fix.
func FixIn(summary string) string {
	for _, separator := range []string{"; ", "；", " — ", " - ", " -> ", "→", ". ", "。", ", ", "，"} {
		_, advice, _ := strings.Cut(summary, separator)
		advice = strings.TrimSpace(advice)
		for _, opening := range []string{"use ", "always ", "never ", "prefer ", "改用", "应该", "请用", "要用"} {
			if strings.HasPrefix(strings.ToLower(advice), opening) {
				return summary
			}
		}
	}
	return ""
}

func trailChange(r *row) {
	change := Change{
		ID: r.text("id"), Line: r.line, Target: r.text("target"), Text: r.text("change", "text"), Hypothesis: r.text("hypothesis"),
		At: r.time("date", "at"), Entry: r.text("source_entry", "source"), Promotion: r.text("type") == "pattern_promotion",
		Outcome: r.text("outcome"), RevertedAt: r.time("reverted_at"), Evidence: r.list("evidence"),
	}
	status := r.text("status")
	if r.text("kind") != "" { // as hone exports it
		change.Promotion = r.text("kind") == "promotion"
		change.Outcome = strings.TrimPrefix(status, "active")
		change.Evidence = nil
	}
	// A rollback sets verified too.
	change.Verified = r.flag("verified") && !strings.Contains(change.Outcome, "revert")
	if _, day, found := strings.Cut(change.ID, "change-"); change.At.IsZero() && found && len(day) >= 8 {
		change.At = r.parseTime(day[:8])
	}
	if change.Text = cmp.Or(change.Text, change.Hypothesis); change.Text == "" || change.Target == "" {
		r.contents.fail(r.line, "a change with no target or no text")
		return
	}
	change.Key = r.contents.key("change", change.ID, change.Target, change.Text)
	r.contents.Changes = append(r.contents.Changes, change)
}

func trailScore(r *row) {
	given := r.child("scores")
	if given.fields == nil {
		given = r
	}
	var values [len(score.Dimensions)]string
	for i, name := range score.Dimensions {
		values[i] = given.text(name)
	}
	ratings, err := score.Parse(values)
	written := cmp.Or(r.text("at"), strings.TrimSpace(r.text("date")+" "+r.text("time")))
	switch at := r.parseTime(written); {
	case err != nil:
		r.contents.skip(r.line, "a score that would distort the trend: %v", err)
	case at.IsZero():
		r.contents.fail(r.line, "a score with no date")
	default:
		rated := score.Score{Ratings: ratings, At: at, Note: r.text("notes", "note"), Session: r.text("session")}
		r.contents.Scores = append(r.contents.Scores, Score{r.contents.key("score", written, compact(ratings)), rated})
	}
}

func trailGraph(nodes, edges []*row, c *Contents) {
	called := map[string][]graph.Note{}
	for _, r := range nodes {
		id := r.text("id")
		note := graph.Note{
			Text:   r.text("content", "text"),
			Tags:   r.list("tags"),
			Source: r.text("source"),
			At:     r.time("created", "at"),
		}
		if note.Text == "" {
			c.fail(r.line, "a node with no text")
			continue
		}
		if note.Type, _ = problem.Choose("type", r.text("type"), graph.NodeTypes); note.Type == "" {
			c.warn(r.line, "node type %.40q is not one that hone knows; it was read as knowledge", r.text("type"))
			note.Type = graph.Knowledge
		}
		if id != "" && id != note.ID() {
			note.Tags = append(note.Tags, id)
		}
		c.Nodes = append(c.Nodes, note)
		called[id] = append(called[id], note)
	}
	for _, r := range edges {
		at := r.time("created")
		link := graph.Link{From: nodeAt(called[r.text("from")], at), To: nodeAt(called[r.text("to")], at)}
		if link.Type, _ = problem.Choose("type", r.text("type"), graph.EdgeTypes); link.Type == "" {
			link.Type = graph.RelatedTo
		}
		switch {
		case link.From == "" || link.To == "":
			c.skip(r.line, "an edge from %.40s to %.40s, one of which is not in the graph", r.text("from"), r.text("to"))
		case link.From == link.To:
			c.skip(r.line, "an edge between two nodes that say the same")
		case !slices.Contains(c.Edges, link):
			c.Edges = append(c.Edges, link)
		}
	}
}

// nodeAt chooses among nodes that share an id, as they can after a merge: the last that existed when an edge was made.
func nodeAt(namesakes []graph.Note, at time.Time) (id string) {
	for _, note := range namesakes {
		if id == "" || !note.At.After(at) {
			id = note.ID()
		}
	}
	return id
}

// bus reads the lessons that other agents published. One that reached the trail has the same key there.
func (r Reader) bus(text string, c *Contents) {
	for _, row := range r.rows(scanObject(text, c)["events"], c) {
		id := row.text("id")
		content := row.text("content")
		if status := row.text("status"); status != "pending" {
			c.skip(row.line, "%s is %s: if it was taken up, it is in the trail", id, cmp.Or(status, "not pending"))
			continue
		}
		row.add(entry.Entry{
			Kind:    entry.Learning,
			Text:    content,
			At:      row.time("created_at"),
			Source:  "external",
			Aliases: []string{id},
		}, "bus", id, content)
	}
}
