package meter

// Names is a module's name section. It is read only after a trap, so a huge or
// broken one costs nothing and stops nothing.
type Names []byte

const functionNames = 1 // the subsection

// Function returns a function's name, or "".
func (n Names) Function(index uint32) string {
	for r := (&reader{data: n}); r.more(); {
		if id, body := r.byte(), r.sized(); id == functionNames {
			for list, _ := entries(body); list.more(); {
				if at, name := list.index(), list.sized(); at == index {
					return string(name)
				}
			}
		}
	}
	return ""
}
