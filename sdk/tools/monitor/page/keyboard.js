// Every job can be done by keyboard: Tab reaches each part, arrows move within a list, and Enter is a click.

/** Makes a list one stop for Tab, within which the arrow keys move. */
function arrowList(items) {
  items.forEach((item, at) => {
    item.tabIndex = at === 0 ? 0 : -1;
    item.addEventListener('keydown', event => {
      const to = {
        ArrowUp: at - 1,
        ArrowLeft: at - 1,
        ArrowDown: at + 1,
        ArrowRight: at + 1,
        Home: 0,
        End: items.length - 1,
      };
      if (event.target !== item || !Object.hasOwn(to, event.key)) return;
      event.preventDefault();
      items[to[event.key]]?.focus();
    });
  });
  return items;
}

function listenToKeys(app) {
  const isTyping = ({target}) => target.closest('input:not([type=range]), select');
  const shortcuts = {
    ' ': () => byId('play').click(),
    '.': () => byId('step').click(),
    ',': () => app.transport.stepBack(),
    '/': () => byId('find').focus(),
    f: () => app.follow(!app.following),
  };
  addEventListener('keydown', event => {
    if (event.key === 'Escape' && byId('until').open) {
      byId('until').open = false;
      return byId('until').firstElementChild.focus();
    }
    if (event.key === 'Escape') return app.select(null);
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'Enter' && event.target.matches('.link')) return event.target.click();
    if (!Object.hasOwn(shortcuts, event.key)) return;
    event.preventDefault();
    shortcuts[event.key]();
  });
  // Space pauses even while a button has the focus, or it would give the last order again.
  addEventListener('keyup', event => event.key === ' ' && !isTyping(event) && event.preventDefault());
}
