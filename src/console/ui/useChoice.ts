import { useSearchParams } from 'react-router';
import type { Text } from '../../domain/text.js';
import { optionsOf } from '../words/language.js';

/** Which of a page's views is shown. It is kept in the address, so links and the back button work. */
export function useChoice<Value extends string>(names: Record<Value, Text>, usual: NoInfer<Value>) {
  const [params, setParams] = useSearchParams();
  const options = optionsOf(names);
  return {
    options,
    value: options.find(({ value }) => value === params.get('show'))?.value ?? usual,
    onChange: (show: Value) => setParams({ show }, { replace: true }),
  };
}
