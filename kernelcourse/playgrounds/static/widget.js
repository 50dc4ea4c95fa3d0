// Follows front.js in the module that anywidget runs. Requests go to the notebook's kernel.
export default {
  render({ model, el }) {
    const waiting = new Map();
    const view = Math.random(); // a widget can have several views, and each hears every reply
    let count = 0;
    const receive = ({ id, reply, error }) => {
      const [resolve, reject] = waiting.get(id) ?? [];
      if (waiting.delete(id)) error ? reject(new Error(error)) : resolve(reply);
    };
    const ask = (request, progress) =>
      new Promise((...ends) => {
        const id = `${view} ${++count}`;
        waiting.set(id, ends);
        progress?.(0, "Waiting for the notebook's kernel…");
        model.send({ id, request, is_first: count === 1 });
      });
    model.on("msg:custom", receive);
    el.innerHTML = model.get("markup");
    const address = (link) => {
      const name = new URLSearchParams(link).get("playground");
      return `Playground("${name}", link="${link}")`;
    };
    mountPlayground(el.firstChild, { ask, address })();
    return () => model.off("msg:custom", receive);
  },
};
