// Chooses light or dark before anything is drawn: by the link, or else by the device.
{
  const device = matchMedia("(prefers-color-scheme: light)");
  const choose = () => {
    const asked = new URLSearchParams(location.search).get("theme");
    document.documentElement.dataset.theme = ["light", "dark"].includes(asked)
      ? asked
      : device.matches
        ? "light"
        : "dark";
  };
  device.onchange = choose;
  choose();
}
