import { Button, type ButtonProps } from 'antd';
import { useLinkClickHandler } from 'react-router';

export function LinkButton({ to, ...button }: ButtonProps & { to: string }) {
  return <Button {...button} href={to} onClick={useLinkClickHandler<HTMLElement>(to)} />;
}
