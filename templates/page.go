package templates

import "embed"

// Page holds the review page's templates, style sheet and script, in the folder "page".
//
//go:embed page
var Page embed.FS
