// Package firstrun is `hone install` with no host: it sets up every agent on the machine and reads their history.
package firstrun

import (
	"slices"

	"hone/internal/app/install"
	"hone/internal/external/host/known"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Setup is an install for each agent on the machine.
type Setup struct {
	Plans []*install.Plan

	request install.Request
	options workspace.Options
}

// Prepare finds the agents and works out their installs. It writes nothing. The request's host is ignored.
func Prepare(request install.Request, options workspace.Options) (*Setup, error) {
	setup := &Setup{request: request, options: options}
	for _, agent := range known.Present() {
		plan, err := setup.prepare(agent.Name)
		if err != nil {
			return nil, err
		}
		setup.Plans = append(setup.Plans, plan)
	}
	if len(setup.Plans) == 0 {
		return nil, problem.Usage("found no agent on this machine: none has its folder in your home, or its program on the PATH").
			Next("name one, as in `hone install claude-code`; for any other agent, run `hone init` and add `hone mcp` to it")
	}
	return setup, nil
}

func (s *Setup) prepare(host string) (*install.Plan, error) {
	request := s.request
	request.Host = host
	request.ReadsHistory = true
	return install.Prepare(request, s.options)
}

// Steps lists what the installs do. A step that several share, such as making the workspace, is listed once.
func (s *Setup) Steps() (steps []install.Step) {
	for _, plan := range s.Plans {
		for _, step := range plan.Steps {
			isSame := func(listed install.Step) bool { return listed.Path == step.Path && listed.Summary == step.Summary }
			if !slices.ContainsFunc(steps, isSame) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// Apply carries the installs out. If it is interrupted, the same command finishes it.
func (s *Setup) Apply() error {
	for i, plan := range s.Plans {
		// An earlier install has done the shared steps, so each later one is worked out again.
		if i > 0 {
			var err error
			if plan, err = s.prepare(plan.Host); err != nil {
				return err
			}
			s.Plans[i] = plan
		}
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	return nil
}

// Workspaces lists the folders that the agents learn in. Coding agents share one.
func (s *Setup) Workspaces() (dirs []string) {
	for _, plan := range s.Plans {
		if !slices.Contains(dirs, plan.Workspace) {
			dirs = append(dirs, plan.Workspace)
		}
	}
	return dirs
}
