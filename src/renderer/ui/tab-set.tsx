import { Tabs } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';

export interface Tab<Value> {
  value: Value;
  label: string;
  count?: number;
  content: ReactNode;
}

interface TabSetProps<Value> {
  label: string;
  tabs: Tab<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

export function TabSet<Value extends string>({
  label,
  tabs,
  value,
  onChange,
}: TabSetProps<Value>): ReactNode {
  return (
    <Tabs.Root value={value} onValueChange={(chosen: Value) => onChange(chosen)}>
      <Tabs.List className="tabs" aria-label={label} activateOnFocus>
        {tabs.map((tab) => (
          <Tabs.Tab key={tab.value} value={tab.value} className="tab">
            {tab.label}
            {tab.count ? <span className="tab-count">{tab.count}</span> : null}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel key={value} value={value} className="tab-panel">
        {tabs.find((tab) => tab.value === value)?.content}
      </Tabs.Panel>
    </Tabs.Root>
  );
}
