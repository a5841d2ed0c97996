package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"hone/internal/model/config"
)

// releaseVersion is set by the linker in a release.
var releaseVersion string

// buildInfo describes a binary.
type buildInfo struct {
	Version string `json:"version"`
	// Commit and Date are empty for a build from outside a git checkout.
	Commit   string `json:"commit"`
	Date     string `json:"date"`
	Modified bool   `json:"modified"`
	Format   int    `json:"format"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// currentBuild describes this binary.
func currentBuild() buildInfo {
	build := buildInfo{Version: cmp.Or(releaseVersion, "(devel)"), Format: config.Format, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	info, found := debug.ReadBuildInfo()
	if !found {
		return build
	}
	build.Version = cmp.Or(releaseVersion, info.Main.Version, build.Version)
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build.Commit = setting.Value
		case "vcs.time":
			build.Date = setting.Value
		case "vcs.modified":
			build.Modified = setting.Value == "true"
		}
	}
	return build
}
