// Package totp computes time-based one-time codes, as RFC 6238 defines them.
package totp

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"net/url"
	"strconv"
	"strings"
	"time"
)

var algorithms = map[string]func() hash.Hash{"SHA1": sha1.New, "SHA256": sha256.New, "SHA512": sha512.New}

// Code returns the code at a time, for a key in base32 or an otpauth:// URL.
// Its errors never quote the key.
func Code(key string, at time.Time) (string, error) {
	params := url.Values{"secret": {key}}
	if strings.HasPrefix(key, "otpauth://totp/") {
		_, query, _ := strings.Cut(key, "?")
		params, _ = url.ParseQuery(query)
	}
	// Sites show keys in groups, in either case.
	plain := strings.ToUpper(strings.NewReplacer(" ", "", "-", "", "=", "").Replace(params.Get("secret")))
	secret, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(plain)
	if err != nil || len(secret) < 10 {
		return "", errors.New("it is no TOTP key, which has at least 16 of the letters A to Z and digits 2 to 7, or is an otpauth://totp/ URL")
	}
	algorithm := algorithms[strings.ToUpper(cmp.Or(params.Get("algorithm"), "SHA1"))]
	digits, _ := strconv.Atoi(cmp.Or(params.Get("digits"), "6"))
	period, _ := strconv.ParseInt(cmp.Or(params.Get("period"), "30"), 10, 64)
	if algorithm == nil || digits < 6 || digits > 10 || period < 1 {
		return "", errors.New("its URL has an algorithm, digits or period that TOTP does not")
	}

	mac := hmac.New(algorithm, secret)
	mac.Write(binary.BigEndian.AppendUint64(nil, uint64(at.Unix()/period)))
	sum := mac.Sum(nil)
	code := fmt.Sprintf("%010d", binary.BigEndian.Uint32(sum[sum[len(sum)-1]&0xf:])&0x7fffffff)
	return code[len(code)-digits:], nil
}
