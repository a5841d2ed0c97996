package hookio

type pluginAnswer struct {
	Context string `json:"context,omitempty"`
	Block   bool   `json:"block,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// PluginAnswer lays an answer out for hone's own plugins.
func PluginAnswer(_ Event, a Answer) any {
	if a.Stop {
		return pluginAnswer{Block: true, Reason: a.Text}
	}
	return pluginAnswer{Context: a.Text}
}
