import { DateTime } from 'luxon';

export interface Period {
  from: Date;
  to: Date;
}

/** The calendar day that holds `moment`; `to` is the next midnight. */
export function dayAround(moment: Date, timeZone: string): Period {
  const start = DateTime.fromJSDate(moment, { zone: timeZone }).startOf('day');
  return { from: start.toJSDate(), to: start.plus({ days: 1 }).toJSDate() };
}

/** `moment` itself if the window (`always` or `08:00-22:00`) is open then, else its next opening. */
export function nextOpening(moment: Date, window: string, timeZone: string): Date {
  if (window === 'always') return moment;
  const local = DateTime.fromJSDate(moment, { zone: timeZone });
  const [opens, closes] = [window.slice(0, 5), window.slice(6)];
  const time = local.toFormat('HH:mm');
  const isOpen = opens < closes ? time >= opens && time < closes : time >= opens || time < closes;
  if (isOpen) return moment;
  const opening = local
    .set({ hour: Number(opens.slice(0, 2)), minute: Number(opens.slice(3)) })
    .startOf('minute');
  return (opening > local ? opening : opening.plus({ days: 1 })).toJSDate();
}

/** Each end of a leave is a day (`2027-01-05`, counted whole) or an ISO instant. */
export interface Leave {
  from: string;
  to: string;
}

export function leavePeriod(leave: Leave, timeZone: string): Period {
  const parse = (text: string) => DateTime.fromISO(text, { zone: timeZone });
  const end = leave.to.includes('T') ? parse(leave.to) : parse(leave.to).plus({ days: 1 });
  return { from: parse(leave.from).toJSDate(), to: end.toJSDate() };
}
