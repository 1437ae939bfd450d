package hardpages_test

import "testing"

func TestFieldsTakeWhatIsEntered(t *testing.T) {
	const mask = `<input aria-label=Serial value=__-__><button onclick="say($('input').value)">Go</button><script>
		let digits = ''; const draw = () => $('input').value = [...digits].reduce((t, d) => t.replace('_', d), '__-__');
		$('input').oninput = draw;
		$('input').onkeydown = (e) => { if (e.key === 'Backspace') digits = digits.slice(0, -1); else if (/^\d$/.test(e.key)) digits += e.key; else return; e.preventDefault(); draw() }</script>`
	const boxes = `<input maxlength=1 aria-label=First><input maxlength=1><input maxlength=1><script>
		const all = [...document.querySelectorAll('input')];
		all.forEach((box, i) => box.oninput = () => all[i + 1] ? requestAnimationFrame(() => all[i + 1].focus()) : say(all.map((b) => b.value).join('')))</script>`
	const heard = `<script>oninput = (e) => say(e.target.value)</script>`
	play(t, []scene{
		{name: "fill replaces and type adds", steps: []step{fill("Name", "new"), keys("Name", "!"), fill("Name", "")}, said: "new, new!, ",
			page: `<input aria-label=Name value=old>` + heard},
		{name: "a field that tracks assigned values", steps: []step{fill("Name", "Ida")}, said: "Ida", page: `<input aria-label=Name><script>
			Object.defineProperty($('input'), 'value', {set() { say('assigned') }});
			oninput = (e) => say(Reflect.get(HTMLInputElement.prototype, 'value', e.target))</script>`},
		{name: "any script, then Enter", steps: []step{keys("Note", "Ăą Жук 你好 👋🏽\tx"), do("press", "", "key", "Enter")}, said: `Ăą Жук 你好 👋🏽_x`,
			page: `<form onsubmit="say($('input').value.replace('\t', '_')); return false"><input aria-label=Note></form>`},
		{name: "a new line in fill does not submit", steps: []step{fill("Note", "\n")},
			page: `<form onsubmit="say('sent'); return false"><input aria-label=Note></form>`},
		{name: "chords", steps: []step{keys("Note", "abc"), do("press", "", "key", "ctrl+a"), do("press", "", "key", "Shift+z")}, shows: `value="Z"`, page: `<input aria-label=Note>`},
		{name: "an unknown key", steps: []step{do("press", "", "key", "Entr").failing("bad_call").reporting(`"Enter"`)}},
		{name: "a chord that lacks its key", steps: []step{keys("Note", "a"), do("press", "", "key", "Enter+").failing("bad_call")},
			page: `<form onsubmit="say('sent'); return false"><input aria-label=Note></form>`},
		{name: "fill strikes no Enter in a field that takes only keys", steps: []step{fill("Chat", "a\nb")}, said: "a, b", page: `<textarea aria-label=Chat
			onbeforeinput="return false" onkeydown="if (event.key.length === 1) this.value += event.key; say(event.key)"></textarea>`},
		{name: "typing into a mask of keys", steps: []step{keys("Serial", "1234"), click("Go")}, said: "12-34", page: mask},
		{name: "filling it, twice", steps: []step{fill("Serial", "1234"), fill("Serial", "5678"), click("Go")}, said: "56-78", page: mask},
		{name: "typing into code boxes", steps: []step{keys("First", "735")}, said: "735", page: boxes},
		{name: "filling them", steps: []step{fill("First", "735")}, said: "735", page: boxes},
		{name: "typing never presses a button", steps: []step{keys("Pin", "1 \n").failing("rejected")},
			page: `<input aria-label=Pin oninput="$('button').focus()"><button onclick="say('paid')">Pay</button>`},
		{name: "an editor that undoes what is not real", steps: []step{fill("Text", "One\nTwo"), click("Go")}, said: "One/Two", page: `
			<div contenteditable aria-label=Text><p>Old <b>bold</b></p><p>More</p></div><button onclick="say($('div').innerText.trim().replace(/\n+/, '/'))">Go</button><script>
			const ed = $('div'); let kept = ed.innerHTML; ed.oninput = () => kept = ed.innerHTML;
			ed.onfocus = () => { getSelection().selectAllChildren(ed); getSelection().collapseToEnd() };
			new MutationObserver(() => setTimeout(() => ed.innerHTML === kept || (ed.innerHTML = kept))).observe(ed, {childList: true, subtree: true, characterData: true})</script>`},
		{name: "an editor that is a whole frame", steps: []step{fill(`textbox "Letter"`, "Dear Ida")}, shows: "Dear Ida",
			page: `<iframe title=Letter srcdoc="<body>Old<script>document.designMode = 'on'</script>"></iframe>`},
		{name: "dates, times, numbers and ranges", said: "2031-01-31, 23:59, 12, 200, 0",
			steps: []step{fill("Day", "2031-01-31"), fill("Time", "23:59"), fill("Count", "12"), fill("Limit", "200"), fill("Limit", "0")},
			page:  `<input type=date aria-label=Day><input type=time aria-label=Time><input type=number aria-label=Count value=2><input type=range aria-label=Limit max=200 step=10>` + heard},
		{name: "values that they cannot hold", page: `<input type=date aria-label=Day><input type=range aria-label=Limit step=10><input type=number aria-label=Count><input maxlength=3 aria-label=Short>` + heard,
			steps: []step{
				fill("Day", "9 March").failing("rejected").reporting("2031-03-09"), fill("Limit", "15").failing("rejected"),
				fill("Count", "many").failing("rejected"), fill("Short", "abcd").failing("rejected"),
			}},
		{name: "fields that take nothing", page: `<input aria-label=Fixed readonly><input aria-label=Deaf onbeforeinput="return false"><button>Go</button>`,
			steps: []step{fill("Fixed", "x").failing("disabled"), fill("Deaf", "x").failing("rejected"), fill("Go", "x").failing("wrong_element")}},
		{name: "a field behind a modal dialog", steps: []step{fill("css:#behind", "x").failing("covered")},
			page: `<input id=behind><dialog><input aria-label=Inner></dialog><script>$('dialog').showModal()</script>` + heard},
		{name: "a page's own slider", steps: []step{fill("Volume", "7")}, shows: `value="7"`,
			page: `<div role=slider tabindex=0 aria-label=Volume aria-valuenow=3 onkeydown="ariaValueNow = +ariaValueNow + (event.key === 'ArrowUp' ? 1 : -1)">o</div>`},
		{name: "a password is never read back", steps: []step{fill("Secret", "hunter2"), click("Show")}, shows: `value="•••••••"`,
			page: `<input type=password aria-label=Secret><button onclick="$('input').type = 'text'">Show</button>`},
	})
}

func TestCheckingAndChoosing(t *testing.T) {
	const changes = `<script>onchange = (e) => say(e.target.type === 'checkbox' ? e.target.name + e.target.checked : e.target.value)</script>`
	const plans = `<select aria-label=Plan><option>Free<option value=tp>Team Plus<option value=t>Team<option disabled>Gone<option value=m>Max</select>`
	play(t, []scene{
		{name: "styled checkboxes", said: "atrue, ctrue, bfalse",
			steps: []step{do("check", "A"), do("check", "B"), do("check", "C"), do("check", "B", "checked", false)},
			page: `<label><input name=a type=checkbox style="width: 0; height: 0; opacity: 0">A</label><label><input name=b type=checkbox checked style="position: absolute; left: -9999px">B</label>
				<input id=c name=c type=checkbox hidden><label for=c>C</label>` + changes},
		{name: "a label with a link in its middle", steps: []step{do("check", `checkbox "I accept the long terms ok"`)}, said: "atrue",
			page: `<label><input name=a type=checkbox style="width: 0; height: 0; margin: 0">I accept <a href=# onclick="say('link')">the long terms</a> ok</label>` + changes},
		{name: "a checkbox under its own drawing", steps: []step{do("check", "A")}, said: "atrue",
			page: `<div style="position: relative"><input name=a type=checkbox aria-label=A style="position: absolute; z-index: -1"><i style="display: block; width: 30px; height: 30px"></i></div>` + changes},
		{name: "a checkbox under a banner", steps: []step{do("check", "A").failing("covered")},
			page: `<div><input name=a type=checkbox aria-label=A></div><div style="position: fixed; inset: 0">Banner</div>` + changes},
		{name: "a switch", steps: []step{do("check", "Dark"), do("check", "Dark")}, said: "on",
			page: `<button role=switch aria-checked=false onclick="ariaChecked = 'true'; say('on')">Dark</button>`},
		{name: "what cannot be checked", steps: []step{do("check", "Delete").failing("wrong_element")}, page: `<button onclick="say('gone')">Delete</button>`},
		{name: "a select, by the whole label", steps: []step{pick("Plan", "Team"), pick("Plan", "max"), pick("Plan", "Max"), pick("Plan", "Free")}, said: "t, m, Free", page: plans + changes},
		{name: "options that it lacks", page: plans + changes,
			steps: []step{pick("Plan", "Tea").failing("not_found").reporting(`"Team Plus"`), pick("Plan", "Gone").failing("disabled")}},
		{name: "a click on an option", steps: []step{click("css:option[value=t]")}, said: "t", page: plans + changes},
		{name: "a picker whose list is elsewhere, and late", steps: []step{pick("Size", "Large")}, said: "Large", page: `
			<button role=combobox aria-label=Size aria-expanded=false onclick="pause(200).then(() => $('ul').hidden = false)">Choose</button>
			<ul role=listbox hidden onclick="say(event.target.textContent); hidden = true"><li role=option>Extra large<li role=option>Large</ul>`},
		{name: "a picker of plain divs", steps: []step{pick("Choose", "Large")}, said: "Large",
			page: `<div onclick="$('#l').hidden = false">Choose</div><p>Large</p><div id=l hidden onclick="say(event.target.textContent)"><div>Small</div><div>Large</div></div>`},
		{name: "a picker that searches", steps: []step{pick("City", "Oslo")}, said: "Oslo", page: `
			<input role=combobox aria-label=City aria-controls=l oninput="slow(150, value).then((v) => $('#l').innerHTML = '<li role=option>' + v)">
			<ul id=l role=listbox onclick="say(event.target.textContent)"></ul>`},
		{name: "a debounced combobox keeps the focus", steps: []step{fill("City", "Os"), click("Oslo")}, said: "Oslo", page: `
			<input role=combobox aria-label=City onblur="$('ul').innerHTML = ''"><ul role=listbox onmousedown="return false" onclick="say(event.target.textContent)"></ul><script>
			let timer; oninput = () => { clearTimeout(timer); timer = setTimeout(async () => $('ul').innerHTML = '<li role=option>' + await slow(200, 'Oslo'), 400) }</script>`},
	})
}
