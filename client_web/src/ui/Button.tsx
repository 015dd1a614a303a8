import { BusyButton, type ButtonProps } from "./BusyButton";
import { complain } from "./notices";

export function Button(props: ButtonProps) {
  return <BusyButton {...props} complain={complain} />;
}
