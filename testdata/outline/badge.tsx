import { memo, forwardRef } from "react";

type Props = { label: string };

export const Badge = memo(function Badge({ label }: Props) {
  return <span title="it's here">{label}</span>;
});

export const Field = forwardRef<HTMLInputElement, Props>((props, ref) => <input ref={ref} />);

export default function () {
  return <Badge label="new" />;
}
