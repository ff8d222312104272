import { Button, type ButtonProps } from 'antd';
import { lazy, Suspense, useState } from 'react';
import type { DialogProps, FormDialog } from './FormDialog.js';

/** Forms are a third of the script that a salesperson's first page would otherwise load. */
const Dialog = lazy(async () => ({
  default: (await import('./FormDialog.js')).FormDialog,
})) as typeof FormDialog;

interface Opener extends Pick<ButtonProps, 'type' | 'size' | 'disabled' | 'icon'> {
  label: string;
}

/** A button that asks before it acts: for a confirmation, or for the fields among its children. */
export function DialogButton<Values, Result>({
  label,
  type,
  size,
  disabled,
  icon,
  ...dialog
}: Opener &
  Partial<Pick<DialogProps<Values, Result>, 'title' | 'okText'>> &
  Omit<DialogProps<Values, Result>, 'title' | 'okText'>) {
  const [opening, setOpening] = useState({ count: 0, isOpen: false });
  const { count, isOpen } = opening;
  return (
    <>
      <Button
        {...{ type, size, disabled, icon }}
        danger={dialog.danger}
        onClick={() => setOpening({ count: count + 1, isOpen: true })}
      >
        {label}
      </Button>
      {count > 0 && (
        <Suspense>
          <Dialog
            key={count}
            title={label}
            okText={label}
            {...dialog}
            isOpen={isOpen}
            onClose={() => setOpening({ count, isOpen: false })}
          />
        </Suspense>
      )}
    </>
  );
}
