import { Checkbox, Form, type FormItemProps } from 'antd';
import type { Text } from '../../domain/text.js';
import { t } from '../words/language.js';

interface FieldProps extends Omit<FormItemProps, 'label' | 'help' | 'required'> {
  label: Text;
  hint?: Text;
  isRequired?: boolean;
}

const REQUIRED = [{ required: true, message: t({ zh: '此项必填', en: 'This is required' }) }];

export const Field = ({ label, hint, isRequired, ...item }: FieldProps) => (
  <Form.Item label={t(label)} extra={hint && t(hint)} rules={isRequired ? REQUIRED : undefined} {...item} />
);

export const CheckField = ({ label, hint, ...item }: FieldProps) => (
  <Form.Item valuePropName="checked" extra={hint && t(hint)} {...item}>
    <Checkbox>{t(label)}</Checkbox>
  </Form.Item>
);
