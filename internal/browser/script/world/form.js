// What a form would send, hidden fields included. This is for the guard and a person.

/** @typedef {{name: string, value: string, hidden: boolean, secret: boolean}} FormEntry */

/** @type {(el: Element, selector: string) => NodeListOf<any>} */
const allWithin = unshadowed(Element.prototype, 'querySelectorAll');

/**
 * Reads the controls one by one, since a FormData would raise an event in the page.
 * @type {(control: any, submitter: Element | null | undefined) => FormEntry[]}
 */
function entriesOf(control, submitter) {
  const { name, type } = control;
  const isButton = control instanceof HTMLButtonElement || /^(submit|image|reset|button)$/.test(type);
  const unticked = (type === 'checkbox' || type === 'radio') && !control.checked;
  if (!name || matches(control, ':disabled') || unticked || (isButton && control !== submitter)) return [];
  /** @type {string[]} */
  let values = [control.value];
  if (control instanceof HTMLSelectElement) values = [...control.selectedOptions].map((option) => option.value);
  if (type === 'file') values = [...control.files].map((file) => `the file ${file.name}`);
  return values.map((value) => ({ name, value, hidden: type === 'hidden', secret: isTextField(control) && isSensitive(control) }));
}

/**
 * Describes the element's form. It has a method only if the element submits it.
 * With no form, the fields are the hidden ones of the element's row or dialog.
 * @type {(node: Node) => {method?: string, action?: string, entries: FormEntry[]}}
 */
function formOf(node) {
  const around = [...lineage(node)];
  const control = around.find(formSubmittedBy);
  const form = control ? formSubmittedBy(control) : around.find((el) => el instanceof HTMLFormElement);
  if (!form) {
    const group = around.find((el) => matches(el, 'tr,li,article,dialog,[role=row],[role=dialog],[role=alertdialog]')) ?? around[1];
    const hidden = group && group !== document.body ? [...allWithin(group, 'input[type=hidden]')] : [];
    return { entries: hidden.flatMap((input) => entriesOf(input, null)) };
  }
  const submitter = control && isTextField(control) ? defaultButtonOf(form) : control;
  const controls = [...rootOf(form).querySelectorAll('button,input,select,textarea')].filter((el) => /** @type {Field} */ (el).form === form);
  const [, action, , method] = destinationOf(form, control ?? form);
  return { method: control && method, action, entries: controls.flatMap((el) => entriesOf(el, submitter)) };
}
