package chromium

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachSystemHasAllThreeBrowsers(t *testing.T) {
	env := func(name string) string {
		return map[string]string{"HOME": "/Users/u", "ProgramFiles(x86)": `C:\PF`, "LocalAppData": `C:\L`}[name]
	}
	for goos, wanted := range map[string][]string{
		"linux":   {"chromium", "google-chrome", "microsoft-edge"},
		"darwin":  {"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Users/u/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"},
		"windows": {`C:\L\Google\Chrome\Application\chrome.exe`, `C:\L\Chromium\Application\chrome.exe`, `C:\PF\Microsoft\Edge\Application\msedge.exe`},
	} {
		for _, place := range wanted {
			if !slices.Contains(usualPlaces(goos, env), place) {
				t.Errorf("on %s, %s is not looked for", goos, place)
			}
		}
	}
}

func TestASettingBeatsTheVariableAndNeverFallsBack(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	missing := filepath.Join(t.TempDir(), "none")
	t.Setenv(PathEnv, missing)
	if found, err := Find(program); found != program {
		t.Errorf("Find = %q, %v", found, err)
	}
	if _, err := Find(""); err == nil || !strings.Contains(err.Error(), missing) {
		t.Errorf("a wrong %s gave %v", PathEnv, err)
	}
}
