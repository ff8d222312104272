import { Form, Modal } from 'antd';
import { useId, type ReactNode } from 'react';
import { useAction, type Action } from './ActionButton.js';
import { Failure } from './Loaded.js';

export interface DialogProps<Values, Result> extends Action<Values, Result> {
  title: string;
  okText: string;
  danger?: boolean;
  width?: number;
  initialValues?: Partial<Values>;
  children: ReactNode;
}

export function FormDialog<Values, Result>(
  props: DialogProps<Values, Result> & { isOpen: boolean; onClose: () => void },
) {
  const { act, done, onDone, onClose, danger } = props;
  const name = useId();
  const finish = (result: Result) => {
    onClose();
    onDone?.(result);
  };
  const action = useAction({ act, done, onDone: finish }, { showsOwnError: true });
  return (
    <Modal
      open={props.isOpen}
      title={props.title}
      okText={props.okText}
      width={props.width}
      centered
      destroyOnHidden
      confirmLoading={action.isPending}
      okButtonProps={{ danger, htmlType: 'submit', form: name }}
      onCancel={onClose}
    >
      <div className="stack">
        <Form<Values>
          name={name}
          layout="vertical"
          requiredMark={false}
          initialValues={props.initialValues}
          onFinish={(values) => !action.isPending && action.mutate(values)}
        >
          {props.children}
        </Form>
        <Failure error={action.error} />
      </div>
    </Modal>
  );
}
