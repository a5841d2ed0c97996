package problem

// Skip is something that was left out, and why.
type Skip struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
	// Failed means that it could not be read. Otherwise it was left out on purpose.
	Failed bool `json:"failed,omitempty"`
	// Boilerplate means that nothing was lost: it is a template, an example, a heading or the like.
	Boilerplate bool `json:"boilerplate,omitempty"`
}
