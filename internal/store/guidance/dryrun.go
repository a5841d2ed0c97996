package guidance

// Pretend makes later plans start from the files as a plan would leave them, so that a dry run of several
// changes ends as the real run does. Reverted, which may be empty, names a slot whose markers can then be pruned.
func (e *Editor) Pretend(plan *Plan, reverted string) error {
	if e.pretended == nil {
		e.pretended = map[string]*versions{}
	}
	for _, file := range plan.files {
		staged, disk, err := file.stagedAndDiskAfter(file.versions, file.result)
		if err != nil {
			return err
		}
		e.pretended[file.name] = &versions{committed: file.result, staged: staged, disk: disk, tracked: file.tracked, entry: file.entry}
	}
	e.pretendedReverts = append(e.pretendedReverts, reverted)
	return nil
}
