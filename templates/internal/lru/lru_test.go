package lru

import "testing"

func TestMap(t *testing.T) {
	m := New[string, int](10)
	wantKeys := func(want string) {
		t.Helper()
		var got string
		for _, key := range []string{"a", "b", "c", "d"} {
			if _, ok := m.Get(key); ok {
				got += key
			}
		}
		if got != want {
			t.Errorf("the keys are %q, want %q", got, want)
		}
	}
	m.Put("a", 1, 4)
	m.Put("b", 2, 4)
	m.Put("a", 3, 4) // renews a, and does not count twice
	wantKeys("ab")
	m.Put("c", 4, 4)
	wantKeys("ac")
	if value, _ := m.Get("a"); value != 3 {
		t.Errorf("a is %d, want 3", value)
	}
	m.Put("a", 5, 11) // the outdated value goes, and nothing else
	wantKeys("c")
	m.Delete("c")
	m.Put("d", 6, 10)
	wantKeys("d")
	m.Put("a", 7, 4)
	m.Put("b", 8, 4)
	if value, _ := m.Renew("a"); value != 7 {
		t.Errorf("a is %d, want 7", value)
	}
	m.Put("c", 9, 4)
	wantKeys("ac")
}
