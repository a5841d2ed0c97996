package problem

// Skip is something that was left out, and why.
type Skip struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
	// Failed tells what could not be read from what is not meant to be.
	Failed bool `json:"failed,omitempty"`
}
