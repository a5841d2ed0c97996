package doctor

import (
	"time"

	"hone/internal/loop/usercmd"
)

// model reports how the last call to model.command went. It makes no call itself.
func (e *checkRun) model() ([]Finding, error) {
	local, err := e.w.Local()
	if err != nil {
		return nil, err
	}
	calls := local.ModelCalls[e.w.Config.Ledger]
	day := calls.Last.Format(time.DateOnly)
	switch {
	case !usercmd.IsSet(e.w, usercmd.Model):
		return []Finding{found(OK, "", "model.command is not set, so hone sends nothing; your agent can still reflect when asked")}, nil
	case calls.Last.IsZero():
		return []Finding{found(OK, "", "model.command has not been asked yet")}, nil
	case calls.Failure != "":
		return []Finding{found(Warning, calls.Remedy, "on %s, %s", day, calls.Failure)}, nil
	}
	return []Finding{found(OK, "", "model.command last answered on %s", day)}, nil
}
