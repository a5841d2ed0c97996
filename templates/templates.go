// Package templates holds the files that hone writes for its users.
package templates

import _ "embed" // for the directives below

// Config is a new workspace's .hone/config.yaml.
//
//go:embed config.yaml
var Config []byte

// Reflect tells a model how to answer the brief of `hone reflect`.
//
//go:embed reflect.md
var Reflect string

// ReflectSkills follows Reflect in a brief that has candidates for a skill.
//
//go:embed reflect-skills.md
var ReflectSkills string

// Dream tells a model how to answer the brief of `hone dream`.
//
//go:embed dream.md
var Dream string

// Guard follows Reflect, and tells a model how to write a guard's check.
//
//go:embed guard.md
var Guard string
