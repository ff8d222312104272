import { DatePicker } from 'antd';
import dayjs from 'dayjs';
import 'dayjs/locale/zh-cn.js';

interface WhenProps {
  hasTime?: boolean;
  /** These three come from the form's field. The value has no zone: `2027-04-01` or `2027-04-01T09:00`. */
  id?: string;
  value?: string;
  onChange?: (value: string | undefined) => void;
}

export const WhenInput = ({ hasTime, id, value, onChange }: WhenProps) => (
  <DatePicker
    id={id}
    className={hasTime ? undefined : 'wide'}
    showTime={hasTime && { format: 'HH:mm' }}
    // "Now" would be the device's, and not that of the policy's time zone.
    showNow={false}
    value={value ? dayjs(value) : null}
    onChange={(when) => onChange?.(when?.format(hasTime ? 'YYYY-MM-DDTHH:mm' : 'YYYY-MM-DD'))}
  />
);
