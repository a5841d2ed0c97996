package workspace

import (
	"reflect"

	"hone/internal/problem"
	"hone/internal/text/textfile"
)

// MaxTextBytes bounds any one field of text.
const MaxTextBytes = 1 << 20

// Clean makes every string in a value, given by pointer, fit to store: valid
// UTF-8, with secrets redacted. It goes by reflection so that no field can be left out.
func (w *Workspace) Clean(pointer any) error { return w.clean(reflect.ValueOf(pointer)) }

func (w *Workspace) clean(value reflect.Value) (err error) {
	switch value.Kind() {
	case reflect.String:
		if value.Len() > MaxTextBytes {
			return problem.Refused("a text of %d KB is over the limit of %d KB", value.Len()>>10, MaxTextBytes>>10).
				Next("shorten it; long tool output belongs in --output, which is cut to fit")
		}
		if value.Len() > 0 && value.CanSet() {
			value.SetString(w.Secrets.Redact(textfile.Repair(value.String())))
		}
	case reflect.Pointer:
		return w.clean(value.Elem())
	case reflect.Slice:
		for i := 0; i < value.Len() && err == nil; i++ {
			err = w.clean(value.Index(i))
		}
	case reflect.Struct:
		for i := 0; i < value.NumField() && err == nil; i++ {
			if value.Field(i).CanSet() {
				err = w.clean(value.Field(i))
			}
		}
	}
	return err
}
