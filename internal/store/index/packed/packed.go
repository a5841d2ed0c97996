// Package packed encodes plain values for the index, which one build of hone writes and reads. It is no storage
// format: data that was written for a type of another shape, or is damaged, just fails to decode.
//
// Nearly every command decodes all proposals, so it is used in place of CBOR, which is slower, drops the
// fields that JSON leaves out, and cannot tell that a value is damaged or outdated.
package packed

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// ErrUnreadable means that the data is damaged, or was written for another type.
var ErrUnreadable = errors.New("the packed data is damaged or of another type")

// Encode packs a value made of booleans, numbers, strings, times, slices, maps, pointers and structs with exported fields.
func Encode[T any](value T) []byte {
	data := appendValue(make([]byte, 0, 512), reflect.ValueOf(&value).Elem())
	return binary.BigEndian.AppendUint32(data, checksum[T](data))
}

// Decode unpacks what Encode wrote for the same type. The value's strings are cut from data, not copied.
func Decode[T any](data string) (value T, err error) {
	// The bytes are only read, and a copy of them would cost more than the sum.
	inPlace := unsafe.Slice(unsafe.StringData(data), len(data))
	end := len(data) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(inPlace[end:]) != checksum[T](inPlace[:end]) {
		return value, ErrUnreadable
	}
	(&reader{data[:end]}).read(reflect.ValueOf(&value).Elem())
	return value, nil
}

// shapes holds the checksum of each type's description.
var shapes sync.Map

func checksum[T any](data []byte) uint32 {
	t := reflect.TypeFor[T]()
	sum, known := shapes.Load(t)
	if !known {
		var shape strings.Builder
		describe(&shape, t, map[reflect.Type]bool{})
		sum = crc32.ChecksumIEEE([]byte(shape.String()))
		shapes.Store(t, sum)
	}
	return crc32.Update(sum.(uint32), crc32.IEEETable, data)
}

func isTime(t reflect.Type) bool { return t == reflect.TypeFor[time.Time]() }

// describe panics at a type that cannot be packed, so that the first test to touch it fails.
func describe(shape *strings.Builder, t reflect.Type, seen map[reflect.Type]bool) {
	shape.WriteString(t.Kind().String() + " " + t.Name() + ";")
	if seen[t] || isTime(t) {
		return
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Map:
		describe(shape, t.Key(), seen)
		describe(shape, t.Elem(), seen)
	case reflect.Pointer, reflect.Slice:
		describe(shape, t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				panic(fmt.Sprintf("cannot pack %s: %s is not exported", t, field.Name))
			}
			shape.WriteString(field.Name)
			describe(shape, field.Type, seen)
		}
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.Array:
		panic("cannot pack " + t.String())
	}
}

func appendValue(data []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case v.IsZero():
		return append(data, 0)
	case kind == reflect.Bool:
		return append(data, 1)
	case kind == reflect.String:
		return append(binary.AppendUvarint(data, uint64(v.Len())), v.String()...)
	case v.CanInt():
		return binary.AppendUvarint(data, uint64(v.Int()))
	case v.CanUint():
		return binary.AppendUvarint(data, v.Uint())
	case v.CanFloat():
		return binary.AppendUvarint(data, math.Float64bits(v.Float()))
	case kind == reflect.Pointer:
		return appendValue(append(data, 1), v.Elem())
	case isTime(v.Type()):
		at, _ := reflect.TypeAssert[time.Time](v)
		_, offset := at.Zone()
		data = binary.AppendUvarint(data, uint64(at.Nanosecond())+1)
		return binary.AppendUvarint(binary.AppendUvarint(data, uint64(at.Unix())), uint64(offset))
	case kind == reflect.Struct:
		data = append(data, 1)
		for i := range v.NumField() {
			data = appendValue(data, v.Field(i))
		}
		return data
	}
	data = binary.AppendUvarint(data, uint64(v.Len())+1)
	switch {
	case v.Kind() == reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			data = appendValue(appendValue(data, entries.Key()), entries.Value())
		}
	case v.Type().Elem().Kind() == reflect.Uint8:
		data = append(data, v.Bytes()...)
	default:
		for i := range v.Len() {
			data = appendValue(data, v.Index(i))
		}
	}
	return data
}

type reader struct{ rest string }

func (r *reader) take(count uint64) (taken string) {
	taken = r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

func (r *reader) number() uint64 {
	number, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	r.rest = r.rest[size:]
	return number
}

// read fills a zero value. Each value starts with a number, which is 0 if the value is zero.
func (r *reader) read(v reflect.Value) {
	number := r.number()
	switch kind := v.Kind(); {
	case number == 0:
	case kind == reflect.String:
		v.SetString(r.take(number))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(number))
	case v.CanUint():
		v.SetUint(number)
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(number))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		r.read(v.Elem())
	case isTime(v.Type()):
		at, _ := reflect.TypeAssert[*time.Time](v.Addr())
		*at = time.Unix(int64(r.number()), int64(number-1)).UTC()
		if offset := int(r.number()); offset != 0 {
			*at = at.In(time.FixedZone("", offset))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			r.read(v.Field(i))
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMapWithSize(v.Type(), int(number-1)))
		for range number - 1 {
			key := reflect.New(v.Type().Key()).Elem()
			value := reflect.New(v.Type().Elem()).Elem()
			r.read(key)
			r.read(value)
			v.SetMapIndex(key, value)
		}
	case v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes([]byte(r.take(number - 1)))
	case v.Type() == reflect.TypeFor[[]string](): // the commonest, so it is spared reflection
		texts := make([]string, number-1)
		for i := range texts {
			texts[i] = r.take(r.number())
		}
		v.Set(reflect.ValueOf(texts))
	default:
		v.Set(reflect.MakeSlice(v.Type(), int(number-1), int(number-1)))
		for i := range v.Len() {
			r.read(v.Index(i))
		}
	}
}
