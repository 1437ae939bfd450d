// A run that has paused, with what its approval would do.

/** @type {(record: string, pause: Pause) => HTMLElement} */
function pauseControls(record, { pause, pending, hand_off: handOff, facts: entered, picture, cannot_resume: obstacle }) {
  const resume = (/** @type {boolean} */ approve) => async () => {
    if (await command('resume', { record, pause, approve })) location.hash = 'task';
  };
  const src = withToken(`/api/records/${encodeURIComponent(record)}/pauses/${pause}/picture`);
  const image = () => Object.assign(el('img', ''), { src, alt: 'The page as the run left it' });
  return el('div', 'pause',
    el('div', '',
      ...(pending ? describeAction(pending) : [el('p', 'action', sentence(handOff?.reason ?? ''))]),
      facts([['Values', entered && Object.assign(el('ul', 'entered', ...entered.map((fact) => el('li', '', fact))), { tabIndex: 0 })]]),
      obstacle && el('p', 'warning', el('b', '', 'The run cannot be resumed. '), `${sentence(obstacle)}.`),
      el('div', 'buttons', !obstacle && answerButton(pending ? 'Approve' : 'Take over', 'primary', resume(true)), answerButton('Deny', '', resume(false)))),
    picture && Object.assign(el('a', 'still', image()), { href: src, target: '_blank', rel: 'noreferrer', title: 'Open it at its own size' }));
}
