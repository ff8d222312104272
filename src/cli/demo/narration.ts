export const say = (line: string): void => console.log(line);

export const heading = (title: string): void => say(`\n== ${title}`);

export const nameOf = ({ name, userid }: { name: string; userid: string }): string => `${name} (${userid})`;
