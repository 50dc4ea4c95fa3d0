// Brings the HTML of markup.py to life. It edits the state, and Python does everything else.
// `ask(request, progress)` resolves to Python's reply.
function mountPlayground(root, { ask, address, link = "" }) {
  const setup = JSON.parse(root.dataset.setup);
  const part = (name) => root.querySelector(`.kc-${name}`);
  const control = (name) => root.querySelector(`[name="${name}"]`);
  const [handles, [across, up]] = [part("handles"), setup.extent];
  const hasClasses = Boolean(control("relabel"));
  let [state, home, preset] = [structuredClone(setup.state), setup.state, setup.preset];
  let [chosen, label, dragged, timer] = [0, 1, null, null];
  let shown;

  // At most one request is out. Changes made meanwhile become one more, with the latest state.
  let [asking, isStale] = [null, false];
  function refit() {
    showState();
    isStale = true;
    asking ??= catchUp();
  }

  async function catchUp() {
    root.ariaBusy = true;
    while (isStale) {
      isStale = false;
      await ask({ name: setup.name, state: structuredClone(state) }).then(show).catch(fail);
    }
    [asking, root.ariaBusy] = [null, false];
  }

  function show(reply) {
    shown = reply;
    part("picture").innerHTML = reply.picture;
    part("side").innerHTML = reply.side;
    root.querySelectorAll("dd").forEach((cell, i) => (cell.textContent = reply.numbers[i]));
    say("message", reply.problem || reply.message);
    for (const name of Object.keys(state.settings)) {
      control(name).disabled = reply.unused.includes(name);
    }
    for (const entry of part("legend").children) {
      entry.hidden = reply.unused.includes(entry.dataset.style);
    }
    say("in-print", reply.settings);
    if (control("step")) {
      control("step").max = reply.steps;
      if (!isStale) showRange(control("step"), reply.step, reply.step);
    }
    control("address").value = address(reply.link);
    showState();
    root.dispatchEvent(new CustomEvent("kc-drawn", { detail: reply }));
  }

  function showState() {
    const { points, settings } = state;
    chosen = Math.max(0, Math.min(chosen, points.length - 1));
    while (handles.children.length > points.length) handles.lastChild.remove();
    while (handles.children.length < points.length) {
      handles.append(Object.assign(document.createElement("button"), { type: "button" }));
    }
    const marks = part("picture").querySelectorAll(".kc-point");
    const unit = part("picture").firstChild.viewBox.baseVal.width / (2 * across);
    points.forEach(([x, y, sign], i) => {
      const handle = handles.children[i];
      const facts = [`(${x}, ${y})`, sign && `y = ${sign > 0 ? "+1" : "-1"}`, shown.remarks[i]];
      handle.ariaLabel = `Point ${i + 1}: ${facts.filter(Boolean).join(", ").replaceAll("-", "−")}`;
      handle.tabIndex = i === chosen ? 0 : -1;
      handle.style.left = `${50 + (50 * x) / across}%`;
      handle.style.top = `${50 - (50 * y) / up}%`;
      // The mark keeps up with the pointer, even when the fit is a moment behind.
      if (i === dragged?.index && marks.length === points.length) {
        marks[i].setAttribute("transform", `translate(${unit * x} ${-unit * y})`);
      }
    });
    say("chosen", handles.children[chosen]?.ariaLabel ?? "");
    for (const [name, value] of Object.entries(settings)) {
      const position = setup.scales[name].findIndex(([key]) => key === value);
      if (control(name).type !== "range") control(name).value = value;
      else showRange(control(name), position, setup.scales[name][position][1]);
    }
    control("preset").value = preset ?? "";
    say("lesson", setup.presets[preset]?.lesson ?? "");
  }

  function showRange(range, position, words) {
    range.value = position;
    range.ariaValueText = range.nextElementSibling.textContent = words;
  }

  function say(name, words) {
    if (part(name).textContent !== words) part(name).textContent = words;
  }

  function enter(phase, words = "") {
    root.dataset.state = phase;
    say("status", words);
    control("start").disabled = phase === "loading";
    root.querySelector("progress").hidden = phase !== "loading";
    root.querySelectorAll("fieldset").forEach((set) => (set.disabled = phase !== "ready"));
  }

  function fail(error) {
    pause();
    enter("failed", `The playground cannot run. ${error.message}`);
  }

  async function start() {
    const hadFocus = root.contains(document.activeElement);
    enter("loading", "Loading…");
    try {
      const reply = await ask({ name: setup.name, state, link }, (share, words) => {
        root.querySelector("progress").value = share;
        if (root.dataset.state === "loading") say("status", words);
      });
      if (link && !reply.problem) [home, preset] = [reply.state, null];
      [state, link] = [structuredClone(reply.state), ""];
      enter("ready");
      show(reply);
      if (hadFocus && [document.body, control("start")].includes(document.activeElement)) focus();
    } catch (error) {
      fail(error);
      if (hadFocus && document.activeElement === document.body) control("start").focus();
    }
  }

  const focus = () => (handles.children[chosen] ?? control("add")).focus({ preventScroll: true });
  const within = (value, limit) =>
    Number(Math.max(-limit, Math.min(limit, value)).toFixed(setup.decimals));

  function move(index, [x, y]) {
    state.points[index].splice(0, 2, within(x, across), within(y, up));
    refit();
  }

  function add(place) {
    if (state.points.length >= setup.maxPoints) {
      return say("message", `A playground takes ${setup.maxPoints} points. Remove one first.`);
    }
    chosen = state.points.push(hasClasses ? [0, 0, label] : [0, 0]) - 1;
    move(chosen, place);
    focus();
  }

  function choose(index) {
    chosen = (index + state.points.length) % state.points.length;
    showState();
    focus();
  }

  function restart(from) {
    pause();
    [state, home, chosen] = [structuredClone(from), from, 0];
    refit();
  }

  // A step of null is the end of the run, which stays the end as the points move.
  function stepTo(step) {
    state.step = step;
    refit();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    if (control("play")) control("play").textContent = "Play";
  }

  const nextStep = () =>
    stepTo(state.step === null ? 0 : state.step < shown.steps ? state.step + 1 : null);
  const actions = {
    start,
    add() {
      // The first free place on a spiral.
      const spiral = Array.from({ length: 2 * setup.maxPoints }, (_, k) =>
        [Math.cos, Math.sin].map((wave) => 0.2 * Math.sqrt(k + 6.25) * wave(2.4 * k)),
      );
      const isFree = ([x, y]) => state.points.every((p) => Math.hypot(p[0] - x, p[1] - y) > 0.2);
      add(spiral.find(isFree) ?? spiral[0]);
    },
    relabel() {
      if (hasClasses && state.points[chosen]) state.points[chosen][2] *= -1;
      refit();
    },
    remove() {
      state.points.splice(chosen, 1);
      refit();
    },
    class(button) {
      label = Number(button.value);
      for (const other of root.querySelectorAll("[name=class]")) {
        other.ariaPressed = other === button;
      }
    },
    reset: () => restart(home),
    async link() {
      await asking;
      home = structuredClone(state);
      control("address").hidden = false;
      control("address").select();
      navigator.clipboard?.writeText(control("address").value).then(
        () => say("message", "The link is copied."),
        () => {}, // it is selected, for copying by hand
      );
    },
    next() {
      pause();
      nextStep();
    },
    async play(button) {
      if (!timer) await asking;
      if (timer) return pause();
      button.textContent = "Pause";
      const tick = () => {
        nextStep();
        if (state.step === null || !shown.steps || !root.isConnected) pause();
      };
      timer = setInterval(tick, Math.max(80, Math.min(700, 12000 / shown.steps)));
      tick();
    },
  };

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button[name]");
    if (button) actions[button.name](button);
  });

  root.addEventListener("input", ({ target: { name, type, value } }) => {
    if (name === "preset") return restart(setup.presets[(preset = value)].state);
    if (name === "step") return pause(), stepTo(value < shown.steps ? Number(value) : null);
    state.settings[name] = type === "range" ? setup.scales[name][value][0] : value;
    refit();
  });

  // JupyterLab would take a stray "d d" here as an order to delete the cell.
  root.addEventListener("keydown", (event) => {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (isPlain && (event.key.length === 1 || event.key.startsWith("Arrow"))) event.stopPropagation();
  });

  function placeOf({ clientX, clientY }) {
    const { left, top, width, height } = handles.getBoundingClientRect();
    return [((2 * (clientX - left)) / width - 1) * across, (1 - (2 * (clientY - top)) / height) * up];
  }

  // Only the handles stop a finger from scrolling the page, so adding waits for a whole tap.
  let tap = null;
  handles.addEventListener("click", (event) => {
    const isTap = tap && Math.hypot(event.clientX - tap.clientX, event.clientY - tap.clientY) < 10;
    if (isTap && event.target === handles) add(placeOf(event));
  });
  handles.addEventListener("pointerdown", (event) => {
    tap = event.target === handles ? event : null;
    if (tap || event.button || dragged) return;
    event.preventDefault();
    const [x, y] = placeOf(event);
    const distances = state.points.map((point) => Math.hypot(point[0] - x, point[1] - y));
    choose(distances.lastIndexOf(Math.min(...distances))); // handles overlap, so take the nearest
    const [dx, dy] = [state.points[chosen][0] - x, state.points[chosen][1] - y];
    dragged = { index: chosen, pointer: event.pointerId, dx, dy };
    handles.setPointerCapture(event.pointerId);
  });
  handles.addEventListener("pointermove", (event) => {
    if (event.pointerId !== dragged?.pointer || !state.points[dragged.index]) return;
    const [x, y] = placeOf(event);
    move(dragged.index, [x + dragged.dx, y + dragged.dy]);
  });
  handles.addEventListener("lostpointercapture", ({ target }) => {
    if (target === handles) dragged = null;
  });

  const arrows = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
  handles.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in arrows) {
      const stride = event.shiftKey ? 0.5 : 0.1;
      move(chosen, arrows[key].map((way, axis) => state.points[chosen][axis] + stride * way));
    } else if (key === "n" || key === "p") choose(chosen + (key === "n" ? 1 : -1));
    else if (key === "enter" || key === " ") actions.relabel();
    else if (key === "delete" || key === "backspace") actions.remove(), focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  enter("idle", link ? "Press Start to see what the link saved." : "Press Start to drag the points.");
  return start;
}
