package sdk_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"
	"pgregory.net/rapid"

	"github.com/wasmharness/harness/sdk"
)

func TestTokensFollowsItsRule(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, "\n\n": 0, "a": 1, "tree": 2, "jazz": 4, "aB": 2, "1a": 3, "123": 2, "1234": 3, "a 1": 3,
		"   ": 2, "!": 2, "!!!!!": 4, "é": 3, "да": 2, "ไท": 2, "ລ": 3, "日本語の": 6, "→": 3, "🙂": 4,
	} {
		if got := sdk.Tokens(text); got != want {
			t.Errorf("Tokens(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestTokensAddsUpOverLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.String().Draw(t, "a"), rapid.String().Draw(t, "b")
		if got, want := sdk.Tokens(a+"\n"+b), sdk.Tokens(a)+sdk.Tokens(b); got != want {
			t.Fatalf("together %d, apart %d", got, want)
		}
	})
}

func TestTokensAgainstO200k(t *testing.T) {
	o200k, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	sum := sha256.Sum256([]byte("harness"))
	tests := []struct {
		name string
		most float64
		text string // a line of the view for each part between bars
	}{
		{"English prose", 1.35, "The ferry leaves the north pier every hour, and the crossing takes about forty minutes.|Children under five travel free, but they still need a ticket.|If the weather turns bad, we will send you a message and move your booking to the next day."},
		{"English controls", 1.35, "Home|Products|Sign in|Create an account|Add to cart|Email address|Forgot your password?|Privacy policy|Contact us"},
		{"code", 2, "for (let i = 0; i < rows.length; i++) { out.push(`${rows[i].id}:${fmt(rows[i])}`); }|def __init__(self, *args, **kwargs):\n    self._buf = bytearray(b'\\x00' * 16)|if err := db.QueryRowContext(ctx, q).Scan(&n); err != nil {"},
		{"numbers", 2, "1 2 3 4 5 6 7 8 9|$1,204.50|2031-07-19 14:05:59|+44 20 7946 0123|3.14159265358979|-0.5% 17/32"},
		{"URLs", 2, "https://shop.example.com/c/garden-tools?page=2&sort=price_asc#top|https://example.org/wiki/%E6%97%A5%E6%9C%AC|mailto:ida.berg@example.net"},
		{"hashes", 2, fmt.Sprintf("%x|%X|%s|%x-%x-%x", sum, sum, base64.StdEncoding.EncodeToString(sum[:]), sum[:4], sum[4:6], sum[6:12])},
		{"German", 2, "Die Fähre legt stündlich am Nordkai ab, und die Überfahrt dauert etwa vierzig Minuten.|Datenschutzeinstellungen ändern|Reiserücktrittsversicherung hinzufügen"},
		{"Italian", 2, "Il traghetto parte ogni ora dal molo nord e la traversata dura circa quaranta minuti.|Aggiungi al carrello|Modifica le impostazioni sulla riservatezza"},
		{"Russian", 2, "Паром отходит от северного причала каждый час, а переправа занимает около сорока минут.|Добавить в корзину|Забыли пароль?"},
		{"Japanese", 2, "フェリーは北の桟橋から毎時出発し、所要時間は約四十分です。|カートに追加|パスワードをお忘れですか?"},
		{"Chinese", 2, "渡轮每小时从北码头出发,航程大约四十分钟。|加入购物车|渡輪每小時從北碼頭啟航,颱風期間暫停營運。"},
		{"Thai", 2, "เรือข้ามฟากออกจากท่าเรือฝั่งเหนือทุกชั่วโมง และใช้เวลาประมาณสี่สิบนาที|เพิ่มลงในรถเข็น|ลืมรหัสผ่าน"},
		{"Hindi", 2, "नौका हर घंटे उत्तरी घाट से चलती है और पार करने में लगभग चालीस मिनट लगते हैं।|कार्ट में जोड़ें|पासवर्ड भूल गए?"},
		{"emoji", 2, "🎉🛳️🧭🪸🦑|👩‍👩‍👧‍👦 🇸🇪 👍🏽|★★★★☆ ✓ → ⚠"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var view strings.Builder
			for i, text := range strings.Split(tt.text, "|") {
				fmt.Fprintf(&view, "%*s@e%d text %s\n", i%3, "", 7+613*i, sdk.Quote(text))
			}
			actual, err := o200k.Count(view.String())
			if err != nil {
				t.Fatal(err)
			}
			ratio := float64(sdk.Tokens(view.String())) / float64(actual)
			t.Logf("%.2f times o200k", ratio)
			if ratio < 1 || ratio > tt.most {
				t.Errorf("want from 1 to %.2f", tt.most)
			}
		})
	}
}
