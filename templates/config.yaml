# hone's settings for this workspace. `hone config list` shows every key.
format: 1
ledger: hone/ledger
# personal: an agent's own workspace. project: a code repository.
kind: personal
# generic, or a host that `hone install` knows: decides which files are loaded and how they are cut.
host: generic
# review: every change waits for you. auto: small additions to notes apply by themselves.
apply: review
