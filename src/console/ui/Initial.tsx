const HUES = [220, 160, 28, 265, 195, 340];

/** Stands in for a portrait, which we do not copy from WeCom. */
export function Initial({ name }: { name: string }) {
  const [letter = ''] = name;
  const hue = HUES[(letter.codePointAt(0) ?? 0) % HUES.length] ?? 0;
  return (
    <span
      aria-hidden
      className="initial"
      style={{ background: `hsl(${hue} 80% 94%)`, color: `hsl(${hue} 60% 34%)` }}
    >
      {letter}
    </span>
  );
}
