package capture

import (
	"encoding/json"
	"reflect"

	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

// The names of the fields that hold only ids and hashes of hone's making, which a user's pattern may happen to fit.
// Every other field counts as text, so a new one is covered from the day that it is added.
const (
	idFields     = "ID Commit Digest Failure Undo WordedBy Replaces Reverts Revises By"
	idListFields = "Evidence Entries Sessions Marks Sources Replaces Obsoletes Dropped"
)

// RedactAgain applies today's patterns to every text of a stored value, given by pointer, and reports whether they found a secret.
func RedactAgain(w *workspace.Workspace, stored any) (found bool) {
	editTexts(reflect.ValueOf(stored), func(text string) string {
		redacted := w.Secrets.Redact(text)
		found = found || redacted != text
		return redacted
	})
	return found
}

// AnyText reports whether some text of a stored value, given by pointer, passes a test.
func AnyText(stored any, test func(text string) bool) (found bool) {
	editTexts(reflect.ValueOf(stored), func(text string) string {
		found = found || test(text)
		return text
	})
	return found
}

// editTexts replaces each string and each slice of bytes in a value. It writes only what the edit changes.
func editTexts(value reflect.Value, edit func(string) string) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[json.Number]() {
			return
		}
		if edited := edit(value.String()); edited != value.String() {
			value.SetString(edited)
		}
	case reflect.Pointer:
		editTexts(value.Elem(), edit)
	case reflect.Interface:
		if !value.IsNil() {
			value.Set(editedCopy(value.Elem(), edit))
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			value.SetMapIndex(key, editedCopy(value.MapIndex(key), edit))
		}
	case reflect.Slice, reflect.Array:
		if value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8 {
			if edited := edit(string(value.Bytes())); edited != string(value.Bytes()) {
				value.SetBytes([]byte(edited))
			}
			return
		}
		for i := range value.Len() {
			editTexts(value.Index(i), edit)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if value.Field(i).CanSet() && !holdsIDs(value.Type().Field(i)) {
				editTexts(value.Field(i), edit)
			}
		}
	}
}

// editedCopy is editTexts for a value that cannot be changed in place.
func editedCopy(value reflect.Value, edit func(string) string) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	editTexts(copied, edit)
	return copied
}

func holdsIDs(field reflect.StructField) bool {
	if field.Type == reflect.TypeFor[[]string]() {
		return strutil.HasWord(idListFields, field.Name)
	}
	return field.Type.Kind() == reflect.String && strutil.HasWord(idFields, field.Name)
}
