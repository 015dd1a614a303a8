export function mount(element) {
  element.textContent = "The first senate";
  return { update() {} };
}
