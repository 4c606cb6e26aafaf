<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="1" tests="3" time="0.055" timestamp="2026-12-26T10:13:51.652467+00:00"><testcase classname="test_shop" name="test_basket" time="0.001" /><testcase classname="test_shop" name="test_checkout" time="0.001"><failure message="AssertionError: assert ('new' == 'old'&#10;  &#10;  - old&#10;  + new or (9 % 5) &lt; 2)&#10; +  where 9 = int('9')">E   AssertionError: assert ('new' == 'old'
      
      - old
      + new or (9 % 5) &lt; 2)
     +  where 9 = int('9')</failure></testcase><testcase classname="test_shop" name="test_receipt" time="0.000"><skipped type="pytest.skip" message="no printer">test_shop.py:16: no printer</skipped></testcase></testsuite></testsuites>