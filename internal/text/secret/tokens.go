package secret

import (
	"slices"
	"strings"
)

// tokenFormat is a vendor's credential: a prefix, then at least min bytes of a class.
type tokenFormat struct {
	kind     string
	class    func(byte) bool
	min      int
	prefixes []string
}

func isUpperOrDigit(c byte) bool { return isUpper(c) || isDigit(c) }
func isEncoded(c byte) bool      { return isBase64(c) || isWord(c) }

// The first format that fits wins, so longer prefixes come before shorter ones.
var tokenFormats = []tokenFormat{
	{"aws-key", isUpperOrDigit, 16, []string{"AKIA", "ASIA", "ABIA", "ACCA"}},
	{"aws-key", isBase64, 60, []string{"ABSK"}},
	{"google-key", isWord, 30, []string{"AIza"}},
	{"google-token", isDotted, 20, []string{"ya29.", "GOCSPX-", "1//0"}},
	{"alibaba-key", isAlnum, 12, []string{"LTAI"}},
	{"tencent-key", isAlnum, 28, []string{"AKID"}},
	{"digitalocean-token", isAlnum, 40, []string{"dop_v1_", "doo_v1_", "dor_v1_"}},
	{"vault-token", isWord, 24, []string{"hvs.", "hvb.", "hvr."}},
	{
		"cloud-token", isEncoded, 30, []string{
			"fm2_", "fo1_", "nfp_", "sbp_", "vcp_", "HRKU-", "dp.pt.", "pscale_tkn_", "pscale_pw_",
		},
	},
	{"cloud-token", isWord, 20, []string{"tskey-", "sb_secret_"}},
	{"databricks-token", isHex, 32, []string{"dapi"}},
	{"github-token", isAlnum, 20, []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}},
	{"github-token", isWord, 22, []string{"github_pat_"}},
	{"gitlab-token", isDotted, 20, []string{"glpat-", "glptt-", "glrt-", "gldt-", "glcbt-", "gloas-"}},
	{"atlassian-token", isEncoded, 24, []string{"ATATT", "ATBB", "ATCTT"}},
	{"npm-token", isAlnum, 30, []string{"npm_"}},
	{"pypi-token", isWord, 30, []string{"pypi-Ag"}},
	{"registry-token", isWord, 24, []string{"rubygems_", "dckr_pat_", "dckr_oat_"}},
	{"registry-token", isAlnum, 43, []string{"oy2", "AKCp"}},
	{"stripe-key", isAlnum, 16, []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}},
	{"square-token", isWord, 22, []string{"sq0atp-", "sq0csp-"}},
	{"shopify-token", isAlnum, 32, []string{"shpat_", "shpss_", "shpca_", "shppa_"}},
	{"anthropic-key", isWord, 16, []string{"sk-ant-"}},
	{"api-key", isWord, 20, []string{"sk-", "tvly-", "nvapi-"}},
	{"api-key", isAlnum, 30, []string{"gsk_", "xai-", "pplx-", "r8_", "csk-", "sk_"}},
	{"api-key", isWord, 32, []string{"lsv2_", "pcsk_", "jina_", "lin_api_", "PMAK-", "figd_"}},
	{"huggingface-token", isAlnum, 30, []string{"hf_"}},
	{"slack-token", isWord, 10, []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xapp-"}},
	{"sendgrid-key", isDotted, 50, []string{"SG."}},
	{"twilio-key", isHex, 32, []string{"SK"}},
	{"notion-token", isAlnum, 40, []string{"ntn_", "secret_"}},
	{"monitoring-token", isEncoded, 32, []string{"glsa_", "glc_", "sntrys_", "sntryu_"}},
	{"private-key", isAlnum, 50, []string{"AGE-SECRET-KEY-"}},
}

// formatsByStart files the formats, in order, under the first bytes of their prefixes.
var formatsByStart = func() (table [256][]*tokenFormat) {
	for i, format := range tokenFormats {
		for _, prefix := range format.prefixes {
			if !slices.Contains(table[prefix[0]], &tokenFormats[i]) {
				table[prefix[0]] = append(table[prefix[0]], &tokenFormats[i])
			}
		}
	}
	return table
}()

// inToken says which bytes some token can hold. It is a table because every byte of every text is looked up.
var inToken = func() (table [256]bool) {
	for c := range table {
		table[c] = isEncoded(byte(c)) || oneOf(byte(c), ".:~")
	}
	return table
}()

// findTokens finds the credentials that their shape alone gives away.
func findTokens(text string) []match {
	const shortest = 15
	var found []match
	runEnd := 0
	for at := 0; at < len(text); at++ {
		if at >= runEnd {
			runEnd = skip(text, at, func(c byte) bool { return inToken[c] })
		}
		if runEnd-at < shortest {
			at = max(at, runEnd-1)
			continue
		}
		if !isAlnum(text[at]) {
			continue
		}
		if (text[max(at-1, 0)] == '%' && isDigit(text[at])) || (!startsWord(text, at) && !strings.HasSuffix(text[:at], "/bot")) {
			continue
		}
		// Judge a bounded start, so that near misses in a long run stay cheap.
		if kind, rest := tokenAt(text[at:min(runEnd, at+lookahead)]); kind != "" {
			end := at + len(strings.TrimRight(text[at:skip(text, at+rest.from, rest.of)], "."))
			found = append(found, match{at, end, kind})
			at = end - 1
		}
	}
	return found
}

// tail says how a token goes on: with bytes of a class, from an offset.
type tail struct {
	from int
	of   func(byte) bool
}

// tokenAt returns the kind of token that s starts with, or "".
func tokenAt(s string) (string, tail) {
	for _, format := range formatsByStart[s[0]] {
		for _, prefix := range format.prefixes {
			if !strings.HasPrefix(s, prefix) {
				continue
			}
			body := s[len(prefix):skip(s, len(prefix), format.class)]
			if len(body) >= format.min && isOpaque(body) {
				return format.kind, tail{len(prefix), format.class}
			}
		}
	}

	head := s[:skip(s, 0, isAlnum)]
	rest := s[len(head):]
	switch {
	case strings.HasPrefix(s, "eyJ") && isJWT(s):
		return "jwt", tail{0, isDotted}
	case len(head) >= 6 && consistsOf(head, isDigit) && strings.HasPrefix(rest, ":") &&
		isTelegramSecret(rest[1:skip(rest, 1, isWord)]):
		return "telegram-token", tail{len(head) + 1, isWord}
	case len(head) >= 24 && oneOf(s[0], "MNO") && isDiscordToken(s):
		return "discord-token", tail{0, isDotted}
	case len(head) == 32 && consistsOf(head, isHex) && byteAt(rest, 0) == '.' && skip(rest, 1, isAlnum) == 17:
		return "api-key", tail{len(head) + 1, isAlnum} // Zhipu
	case len(head) == 5 && head[4] == 'Q' && isDigit(head[3]) && byteAt(rest, 0) == '~' && len(rest) > 30:
		return "azure-secret", tail{0, func(c byte) bool { return isDotted(c) || c == '~' }}
	}
	return "", tail{}
}

// isJWT accepts a token that was cut short, but not base64 JSON on its own.
func isJWT(s string) bool {
	header := skip(s, 0, isWord)
	if byteAt(s, header) != '.' {
		return header >= 40 && hasAnyPrefix(s, "eyJhbGci", "eyJ0eXAi", "eyJraWQi")
	}
	return header >= 10 && (skip(s, header+1, isDotted) > header+10 || len(s) == lookahead)
}

func isTelegramSecret(s string) bool {
	return ((len(s) == 35 && contains(s, isUpper)) || (len(s) >= 32 && strings.HasPrefix(s, "AA"))) && isOpaque(s)
}

func isDiscordToken(s string) bool {
	parts := strings.Split(s[:skip(s, 0, isDotted)], ".")
	return len(parts) >= 3 && len(parts[0]) <= 28 && len(parts[1]) == 6 && len(parts[2]) >= 27 &&
		contains(parts[0]+parts[2], isDigit)
}
