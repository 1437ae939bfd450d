// What the host calls. A function that can fail returns a Failure.

watchDocument();
watchPresses();
watchKeys();
watchDrops();

globalThis.harness = {
  stamp,
  capture,
  markup,
  adopt,
  node: byNumber((node) => node),
  find,
  findAt,
  findAll,
  windowRows: byNumber(windowRows),
  endRowWindow,
  formValues,
  formOf: byNumber(formOf),
  selectedText,
  nameParts,
  forgetParts,

  begin,
  signals,
  nextFrame,
  mayChange,
  /** Lets a person's own input through again. */
  end() {
    armed = editing = stepping = undefined;
    typing = false;
    tellHook('end');
    revision++;
  },

  aim: byNumber(aim),
  through: byNumber(through),
  into: byNumber(into),
  checkState: byNumber(checkState),
  focusDecorated: byNumber(focusDecorated),
  dropPlace: byNumber(dropPlace),
  dwell,
  wasDropped,
  takesFiles,

  outline: byNumber(outline),
  outOf: byNumber(outOf),
  awaitUse: byNumber(awaitUse),
  drawPickers,
  endTakeover,

  takeFocus: byNumber(takeFocus),
  edit: byNumber(edit),
  wasIgnored,
  paste,
  editorText,
  pasteIfRewritten,
  caret,
  segmentHolds: byNumber(segmentHolds),
  findDay,
  holdsDate: byNumber(holdsDate),
  startSliding,
  sliderValue,
  stopSliding,
  assignValue,
  steppedAway,
  finishStepping,

  fileInput: byNumber(fileInput),
  readStorage,
  writeStorage,
  readDatabases,
  writeDatabases,

  leavePicker,
  isStillOpen: byNumber(isStillOpen),
  pickerOf: byNumber(pickerOf),
  choose: byNumber(choose),
  findOption: byNumber(findOption),
  scroll: byNumber(scrollNode),
  scrollBy: byNumber(scrollPixels),
};
